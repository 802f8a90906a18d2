"""The process that holds a run's own Dask cluster, and closes it however the run ends.

Dask starts workers by importing the main module again, which a script with no `__main__` guard
would not survive. Here the main module is this one.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from parlour.base import WorkFailed, collect_less_often, end_with_parent
from parlour.flows.execution.pools.child_cluster import Announcement, time_to_close
from parlour.flows.execution.pools.quota import local_workers, memory_here

# Dask's watching of itself is made for many short tasks, and would cost a twentieth of each core.
_SETTINGS = {
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "2s",
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.memory.monitor-interval": "1s",
    "distributed.worker.profile.enabled": False,
}
_TAKES_NO_KEYS = (
    "This class of cluster takes no keys, so whoever can reach its scheduler can run code on it."
)
Opener = Callable[[Any], AbstractContextManager[Any]]


def _serve_locally(asked: int, open_cluster: Opener, send: Callable[[object], None]) -> None:
    import dask
    from distributed import LocalCluster

    from parlour.flows.execution.pools.cluster_kinds import ClusterRecipe

    dask.config.set(_SETTINGS)
    workers = local_workers(asked)
    sizes = {
        "n_workers": workers,
        "threads_per_worker": 1,
        "memory_limit": memory_here() // workers,
    }
    with open_cluster(ClusterRecipe(LocalCluster, sizes)) as cluster:
        send(_announcement(cluster))
        threading.Event().wait()


def _serve_as_described(file: Path, open_cluster: Opener, send: Callable[[object], None]) -> None:
    from parlour.flows.execution.pools.cluster_file import read_cluster_file
    from parlour.flows.execution.pools.cluster_kinds import Kind, kind_of
    from parlour.flows.execution.pools.cluster_upkeep import CHECK_EVERY, Upkeep

    wanted = read_cluster_file(file)
    if kind_of(wanted.cluster_class) is not Kind.SUBPROCESS:  # The signal ends all of that kind.
        signal.signal(signal.SIGTERM, _close_once)
    with open_cluster(wanted) as cluster:
        if not wanted.declines_keys and cluster.scheduler_address.startswith("tcp:"):
            send(_TAKES_NO_KEYS)
        upkeep = Upkeep(cluster, wanted, send)
        upkeep.check()
        send(_announcement(cluster))
        while True:
            time.sleep(CHECK_EVERY)
            upkeep.check()


def _close_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)
    sys.exit()


def _announcement(cluster: Any) -> Announcement:
    from parlour.flows.execution.pools.dashboard_lock import DashboardLock

    plugins = getattr(getattr(cluster, "scheduler", None), "plugins", {})
    is_locked = any(isinstance(each, DashboardLock) for each in plugins.values())
    host = cluster.scheduler.http_server.address if is_locked else None
    return Announcement(cluster.scheduler_address, getattr(cluster, "security", None), host)


def _send(pipe: int, message: object) -> None:
    with os.fdopen(pipe, "wb", closefd=False) as parent:
        pickle.dump(message, parent)


def _main(scratch: str, password_file: str, workers: str, file: str = "") -> None:
    end_with_parent(time_to_close(is_local=not file))
    send = partial(_send, os.dup(1))
    os.dup2(2, 1)  # All else that is printed goes to the log.
    try:
        from parlour.flows.execution.pools.cluster_opening import opened

        password = Path(password_file).read_text().strip()
        open_cluster = partial(opened, scratch=Path(scratch), password=password)
        if file:
            _serve_as_described(Path(file), open_cluster, send)
        else:
            _serve_locally(int(workers), open_cluster, send)
    except Exception as error:
        from parlour.flows.execution.pools.cluster_upkeep import first_cause

        cause = first_cause(error)
        send(WorkFailed(f"{type(cause).__name__}: {cause}".strip().partition("\n")[0]))
        raise


if __name__ in ("__main__", "__mp_main__"):  # The second is its name in the workers.
    collect_less_often()
if __name__ == "__main__":
    _main(*sys.argv[1:])
