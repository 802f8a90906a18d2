"""The table's pages, all under /table. Only `routes.py` knows of HTTP."""

from .routes import ROUTES as ROUTES
