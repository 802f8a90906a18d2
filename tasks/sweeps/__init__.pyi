from .locations import built_in_sweeps as built_in_sweeps
from .locations import sweep_at as sweep_at
from .locations import sweep_file as sweep_file
from .reading import sweep_of_block as sweep_of_block
from .reading import sweep_of_comparison as sweep_of_comparison
from .reading import sweep_of_search as sweep_of_search
from .sweep import Sweep as Sweep
