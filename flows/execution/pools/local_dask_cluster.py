"""A Dask cluster on loopback, in a child process.

Dask starts workers by importing the main module again, which a script with no `__main__` guard
would not survive. Here the main module is this one.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE
from typing import IO

from parlour.base import WorkFailed, collect_less_often, end_child, end_with_parent, start_child
from parlour.flows.execution.pools.cluster_choice import ClusterChoice
from parlour.flows.execution.pools.quota import local_workers, memory_here

# Dask's watching of itself is made for many short tasks, and would cost a twentieth of each core.
_SETTINGS = {
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "2s",
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.memory.monitor-interval": "1s",
    "distributed.worker.profile.enabled": False,
}


class ChildCluster:
    """A cluster that may still be starting."""

    def __init__(self, announcements: IO[bytes], log: Path) -> None:
        self._announcements, self._log = announcements, log
        self._address, self._reading = "", threading.Lock()

    def address(self) -> str:
        """Waits for the scheduler, and gives its address."""
        import distributed  # noqa: F401  The caller is about to, and now is when there is time.

        with self._reading:
            self._address = self._address or self._announcements.readline().decode().strip()
        if not self._address:
            raise WorkFailed(f"the Dask cluster did not start. Its log is {self._log}.")
        return self._address


@contextmanager
def local_cluster(choice: ClusterChoice) -> Iterator[ChildCluster]:
    log = choice.log
    log.parent.mkdir(exist_ok=True)
    with log.open("wb") as errors:
        child = start_child(__name__, choice.workers or 0, stdout=PIPE, stderr=errors)
    try:
        assert child.stdout
        yield ChildCluster(child.stdout, log)
    finally:
        end_child(child)


def _serve(asked: int) -> None:
    import dask
    from distributed import LocalCluster

    to_parent = os.dup(1)
    os.dup2(2, 1)  # All else that is printed goes to the log.
    dask.config.set(_SETTINGS)
    workers = local_workers(asked)
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        memory_limit=memory_here() // workers,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )
    os.write(to_parent, f"{cluster.scheduler_address}\n".encode())
    threading.Event().wait()


if __name__ in ("__main__", "__mp_main__"):  # The second is its name in the workers.
    collect_less_often()
if __name__ == "__main__":
    end_with_parent()
    _serve(int(sys.argv[1]))
