"""Bots in any language: executables that are sent a line for each move, and answer with one."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
