"""Where a run's work is to be done."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class ClusterChoice:
    workers: int | None
    """How many threads or local workers. Else one for each core."""
    scheduler: Any
    """An existing cluster, if there is one: its address, a Dask `Client`, or a cluster object."""
    wait_for_workers: float
    """The seconds for which a cluster may have no able worker."""
    log: Path
    """Where a cluster that is started here writes its log."""
