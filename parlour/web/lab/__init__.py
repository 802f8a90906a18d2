"""The lab's pages: runs, results, stored games and SQL."""

from .routes import ROUTES as ROUTES
