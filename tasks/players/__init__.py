"""Seats strategies on a worker: compiles them, guards plug-ins, and words their failures."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
