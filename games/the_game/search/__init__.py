"""Play-outs of The Game on guessed deals, for the searchers and for advice."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
