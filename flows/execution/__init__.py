"""Sees a plan through: the dispatcher, progress, and the run's record."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
