"""The Prefect flows: `run_sweep` and `tune_strategy`. All else in here is private."""

from parlour.base import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
