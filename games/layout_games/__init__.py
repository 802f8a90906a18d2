"""Simulates, replays and advises on any game that has only a `Layout`."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
