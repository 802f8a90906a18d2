"""CFR and its relatives, and the exact best response, on a game's whole tree."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
