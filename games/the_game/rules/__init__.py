"""The rules of The Game: its cards, its views, its engine and its state."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
