"""Liar's Dice for two as the solvers see it, and what is made of their solves."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
