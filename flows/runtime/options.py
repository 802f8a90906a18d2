"""Where a run takes place, and who is told of it."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from typing import Any

from parlour.base import BadInput
from parlour.flows.runtime.dask_client import address_of
from parlour.flows.runtime.locations import Location, workspace_at
from parlour.flows.runtime.progress import Watcher
from parlour.warehouse import Workspace

_MOST_WORKERS = 1024
_WAIT_FOR_WORKERS = 60.0


@dataclass(frozen=True)
class RunOptions:
    workspace: Workspace
    watcher: Watcher
    workers: int | None = None
    scheduler: Any = None
    """An existing cluster: its address, a Dask `Client`, or a cluster object."""
    wait_for_workers: float = _WAIT_FOR_WORKERS
    """The seconds for which a cluster may have no able worker."""

    @property
    def flow_parameters(self) -> dict[str, Any]:
        """These options as both flows take them and Prefect can store them."""
        wait = self.wait_for_workers
        return {
            "workspace": str(self.workspace.root),
            "workers": self.workers,
            "scheduler": None if self.scheduler is None else address_of(self.scheduler),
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
    from parlour.tasks.sweeps import duration, plain_name, whole_number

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
    if watcher is None:
        from parlour.flows.runtime.display import Display

        watcher = Display()
    return RunOptions(workspace_at(workspace, watcher.warn), watcher, workers, scheduler, wait)


def as_duration(seconds: float) -> str:
    """A time as a user would give it."""
    return f"{seconds:.3f}".rstrip("0").rstrip(".") + "s"
