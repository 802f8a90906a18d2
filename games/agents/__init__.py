"""The players of every game, who answer from a `GameState`, and the table that seats them."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
