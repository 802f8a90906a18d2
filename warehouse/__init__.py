"""Result files, the DuckDB snapshot and queries. All private."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
