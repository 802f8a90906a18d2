"""Follows logit equilibria as they cool, in games that offer a `Shortcut`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
