"""The rules of thumb and the card counters, of which The Game's strategies are made."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
