"""Moves, positions and games of Liar's Dice, as people write and read them."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
