"""The functions that `parlour` exports, and in `experiments.py` what the commands share with them.

Each function takes `workspace`, which defaults to `PARLOUR_WORKSPACE` and then to `./results`. It
raises `BadInput` before it has changed anything, or `WorkFailed` with what was finished stored.
"""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
