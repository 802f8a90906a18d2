"""`[[solve]]`: the list of solvers, and the one job that runs any of them."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
