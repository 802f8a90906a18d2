"""The figures, views and charts of The Game."""

from .reporting import TheGameReporting as TheGameReporting
