"""Where a run takes place, and who is told of it."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parlour.base import BadInput, Location, refuse_unless_utf8
from parlour.flows.execution.display import Display
from parlour.flows.execution.pools import ClusterChoice, address_of, read_cluster_file
from parlour.flows.execution.progress import Watcher
from parlour.tasks.keys import duration, plain_name, whole_number
from parlour.warehouse import Workspace, workspace_at

_MOST_WORKERS = 1024


@dataclass(frozen=True)
class RunOptions:
    workspace: Workspace
    watcher: Watcher
    cluster: ClusterChoice
    names_cluster: bool
    """Whether the call itself gave a scheduler or a cluster file, and not the environment."""

    @property
    def flow_parameters(self) -> dict[str, Any]:
        """These options as the flows take them and Prefect can store them."""
        scheduler, wait = self.cluster.scheduler, self.cluster.wait_for_workers
        return {
            "workspace": str(self.workspace.root),
            "workers": self.cluster.workers,
            "scheduler": None if scheduler is None else address_of(scheduler),
            "wait_for_workers": wait and ("unlimited" if wait == math.inf else as_duration(wait)),
            "cluster": self.cluster.file and str(self.cluster.file),
        }


def run_options(
    workspace: Location | None,
    workers: int | None = None,
    scheduler: object = None,
    wait_for_workers: str | None = None,
    cluster: Location | None = None,
    watcher: Watcher | None = None,
) -> RunOptions:
    """Checks what a user gave. Without a watcher, the run is shown on standard error."""
    scheduler = None if scheduler == "" else scheduler
    names_cluster = scheduler is not None or cluster is not None
    if workers is not None:
        workers = whole_number("workers", workers, 1, _MOST_WORKERS)
        if scheduler is not None:
            raise BadInput("give either workers or scheduler: an existing cluster has its own.")
    if cluster is not None:
        if workers is not None or scheduler is not None:
            raise BadInput("give only one of cluster, workers and scheduler.")
        cluster = Path(cluster).expanduser()
        read_cluster_file(cluster)
        refuse_unless_utf8("a cluster file", cluster := cluster.absolute())
    elif workers is None and scheduler is None:
        scheduler = os.environ.get("DASK_SCHEDULER_ADDRESS") or None
    if scheduler is not None and "@" in address_of(scheduler):
        raise BadInput(
            "a scheduler's address reads tcp://HOST:PORT, and Dask takes no user or password in "
            "it. A scheduler is guarded by TLS keys, which Dask's configuration names."
        )
    wait = None
    if wait_for_workers is not None:
        is_endless = plain_name(wait_for_workers) == "unlimited"
        wait = math.inf if is_endless else duration("wait_for_workers", wait_for_workers)
    watcher = watcher or Display()
    place = workspace_at(workspace, watcher.warn)
    choice = ClusterChoice(
        workers=workers,
        scheduler=scheduler,
        file=None if cluster is None else Path(cluster),
        wait_for_workers=wait,
        log=place.root / "logs" / "dask.log",
    )
    return RunOptions(place, watcher, choice, names_cluster)


def as_duration(seconds: float) -> str:
    """A time as a user would give it."""
    return f"{seconds:.3f}".rstrip("0").rstrip(".") + "s"
