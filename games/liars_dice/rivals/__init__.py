"""Models of rivals: which fits each, by the dice that were shown, and what each holds now."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
