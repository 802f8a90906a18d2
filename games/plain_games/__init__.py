"""Makes a whole game of a `GameState` in plain Python: an author's own, or one of OpenSpiel's."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
