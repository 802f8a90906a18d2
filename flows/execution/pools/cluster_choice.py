"""Where a run's work is to be done."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

_WAIT_FOR_THE_FIRST, _WAIT_FOR_THE_LOST = 60.0, 600.0


@dataclass(frozen=True, kw_only=True)
class ClusterChoice:
    workers: int | None
    """How many threads or local workers. Else one for each core."""
    scheduler: Any
    """An existing cluster, if there is one: its address, a Dask `Client`, or a cluster object."""
    file: Path | None
    """Describes a cluster to open for the run, in place of a local one."""
    wait_for_workers: float | None
    """The seconds for which a cluster may have no able worker, if the user has said."""
    log: Path
    """Where a cluster that is started here writes its log."""

    @property
    def is_local(self) -> bool:
        return self.scheduler is None and self.file is None

    def patience(self, *, has_had_workers: bool) -> float:
        """The seconds to wait for the scheduler to answer, or for an able worker."""
        may_be_a_mistake = self.file is None and not has_had_workers
        usual = _WAIT_FOR_THE_FIRST if may_be_a_mistake else _WAIT_FOR_THE_LOST
        return usual if self.wait_for_workers is None else self.wait_for_workers
