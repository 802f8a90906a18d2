"""Trains a net to play a game: the trainer, which knows no game, and its job."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
