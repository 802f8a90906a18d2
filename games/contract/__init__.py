"""All that the rest of Parlour knows of a game. It loads neither Numba nor NumPy."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
