"""Where work is done: in threads, or on a Dask cluster."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
