"""Reads the warehouse and says what it shows: tables, findings, comparisons and standings."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
