"""CFR on partial trees that grow, for duels too large for a full tree."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
