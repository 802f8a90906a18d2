from .locations import built_in_sweeps as built_in_sweeps, sweep_at as sweep_at
from .locations import sweep_file as sweep_file
from .notifying import Notifying as Notifying, salvaged_notifying as salvaged_notifying
from .notifying import without_addresses as without_addresses
from .reading import sweep_of_block as sweep_of_block, sweep_of_comparison as sweep_of_comparison
from .reading import sweep_of_search as sweep_of_search
from .sweep import Sweep as Sweep
