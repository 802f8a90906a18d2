"""Sees a plan through: the dispatcher, progress, and the run's record."""

from .batches import Batch as Batch
from .batches import in_turn as in_turn
from .display import Display as Display
from .in_threads import run_in_threads as run_in_threads
from .in_threads import run_plan_in_threads as run_plan_in_threads
from .options import RunOptions as RunOptions
from .options import as_duration as as_duration
from .options import run_options as run_options
from .preparing import plan_sweep as plan_sweep
from .progress import Progress as Progress
from .progress import Watcher as Watcher
from .progress import is_line_due as is_line_due
from .progress import progress_in_words as progress_in_words
from .recording import recorded as recorded
from .run import Run as Run
from .run import open_run as open_run
