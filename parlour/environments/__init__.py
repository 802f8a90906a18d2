"""Any game as an environment of PettingZoo or Gymnasium, which the extra `rl` installs."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
