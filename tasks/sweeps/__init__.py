"""Reads a sweep into goals, by the list of the kinds of block."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
