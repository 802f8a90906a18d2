"""The rules of Liar's Dice: options, views, the engine, and a game in progress."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
