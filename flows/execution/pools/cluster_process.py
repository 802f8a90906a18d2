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
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from parlour.base import collect_less_often, end_with_parent
from parlour.flows.execution.pools.child_cluster import time_to_close
from parlour.flows.execution.pools.quota import local_workers, memory_here

# Dask's watching of itself is made for many short tasks, and would cost a twentieth of each core.
_SETTINGS = {
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "2s",
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.memory.monitor-interval": "1s",
    "distributed.worker.profile.enabled": False,
}
_LOOPBACK: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
_REPLACE_EVERY = 10


def _serve_locally(asked: int, announce: Callable[[Any], None]) -> None:
    import dask
    from distributed import LocalCluster

    dask.config.set(_SETTINGS)
    workers = local_workers(asked)
    memory = memory_here() // workers
    announce(
        LocalCluster(n_workers=workers, threads_per_worker=1, memory_limit=memory, **_LOOPBACK)
    )
    threading.Event().wait()


def _serve_as_described(file: Path, announce: Callable[[Any], None]) -> None:
    from distributed import LocalCluster

    from parlour.flows.execution.pools.cluster_file import read_cluster_file

    signal.signal(signal.SIGTERM, _close_once)
    wanted = read_cluster_file(file)
    usual = _LOOPBACK if wanted.cluster_class is LocalCluster else {}
    with wanted.cluster_class(**{**usual, **wanted.arguments}) as cluster:
        if wanted.adapt is not None:
            cluster.adapt(**wanted.adapt)
        elif wanted.size:
            cluster.scale(wanted.size)
        announce(cluster)
        while True:
            time.sleep(_REPLACE_EVERY)
            if wanted.size:  # Only when asked again does Dask replace a worker that has ended.
                cluster.scale(wanted.size)


def _close_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)
    sys.exit()


def _announce(pipe: int, cluster: Any) -> None:
    security = getattr(cluster, "security", None)
    _send(pipe, SimpleNamespace(scheduler_address=cluster.scheduler_address, security=security))


def _send(pipe: int, message: object) -> None:
    with os.fdopen(pipe, "wb", closefd=False) as parent:
        pickle.dump(message, parent)


def _main(workers: str, file: str = "") -> None:
    end_with_parent(time_to_close(is_local=not file))
    pipe = os.dup(1)
    os.dup2(2, 1)  # All else that is printed goes to the log.
    try:
        if file:
            _serve_as_described(Path(file), partial(_announce, pipe))
        else:
            _serve_locally(int(workers), partial(_announce, pipe))
    except Exception as error:
        _send(pipe, f"{type(error).__name__}: {error}".strip().partition("\n")[0])
        raise


if __name__ in ("__main__", "__mp_main__"):  # The second is its name in the workers.
    collect_less_often()
if __name__ == "__main__":
    _main(*sys.argv[1:])
