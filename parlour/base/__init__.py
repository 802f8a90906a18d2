"""What every layer may use: errors, hashing, wording, the terminal, child processes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
