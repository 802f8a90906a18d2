"""The search that `searcher` plays by and the coach advises by, and the search for a counter."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
