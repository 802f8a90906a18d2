"""What every layer may use: errors, hashing, wording, the terminal, child processes."""

from parlour.base.start_up import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
