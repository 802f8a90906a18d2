from .batches import Batch as Batch, in_turn as in_turn
from .display import Display as Display
from .in_threads import run_first as run_first, run_in_threads as run_in_threads
from .options import RunOptions as RunOptions, as_duration as as_duration
from .options import run_options as run_options
from .preparing import plan_sweep as plan_sweep
from .progress import Progress as Progress, Watcher as Watcher, cost_in_words as cost_in_words
from .progress import is_line_due as is_line_due, progress_in_words as progress_in_words
from .recording import recorded as recorded
from .run import Run as Run, open_run as open_run
