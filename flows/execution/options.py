"""Where a run takes place, and who is told of it."""

import math
import os
from dataclasses import dataclass
from typing import Any

from parlour.base import BadInput, Location
from parlour.flows.execution.display import Display
from parlour.flows.execution.pools import ClusterChoice, address_of
from parlour.flows.execution.progress import Watcher
from parlour.tasks.keys import duration, plain_name, whole_number
from parlour.warehouse import Workspace, workspace_at

_MOST_WORKERS = 1024
_WAIT_FOR_WORKERS = 60.0


@dataclass(frozen=True)
class RunOptions:
    workspace: Workspace
    watcher: Watcher
    cluster: ClusterChoice

    @property
    def flow_parameters(self) -> dict[str, Any]:
        """These options as the flows take them and Prefect can store them."""
        scheduler, wait = self.cluster.scheduler, self.cluster.wait_for_workers
        return {
            "workspace": str(self.workspace.root),
            "workers": self.cluster.workers,
            "scheduler": None if scheduler is None else address_of(scheduler),
            "wait_for_workers": "unlimited" if wait == math.inf else as_duration(wait),
        }


def run_options(
    workspace: Location | None,
    workers: int | None = None,
    scheduler: object = None,
    wait_for_workers: str | None = None,
    watcher: Watcher | None = None,
) -> RunOptions:
    """Checks what a user gave. Without a watcher, the run is shown on standard error."""
    scheduler = None if scheduler == "" else scheduler
    if workers is not None:
        workers = whole_number("workers", workers, 1, _MOST_WORKERS)
        if scheduler is not None:
            raise BadInput("give either workers or scheduler: an existing cluster has its own.")
    elif scheduler is None:
        scheduler = os.environ.get("DASK_SCHEDULER_ADDRESS") or None
    if scheduler is not None:
        address_of(scheduler)
    wait = _WAIT_FOR_WORKERS
    if wait_for_workers is not None:
        is_endless = plain_name(wait_for_workers) == "unlimited"
        wait = math.inf if is_endless else duration("wait_for_workers", wait_for_workers)
    watcher = watcher or Display()
    place = workspace_at(workspace, watcher.warn)
    cluster = ClusterChoice(workers, scheduler, wait, place.root / "logs" / "dask.log")
    return RunOptions(place, watcher, cluster)


def as_duration(seconds: float) -> str:
    """A time as a user would give it."""
    return f"{seconds:.3f}".rstrip("0").rstrip(".") + "s"
