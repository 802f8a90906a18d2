"""The bot `learned`: what it sees, how it plays, and how it practises."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
