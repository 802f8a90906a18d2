"""CFR on a tree that grows, for duels whose full tree is too large to hold."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
