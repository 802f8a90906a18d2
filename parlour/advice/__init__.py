"""Advice on a position, and the policies that advice and play wait for."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
