from .sweep import run_sweep as run_sweep
from .tune import tune_strategy as tune_strategy
