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

from parlour.base import WorkFailed, collect_less_often, end_child, end_with_parent, start_child

# Dask's watching of itself is made for many short tasks, and would cost a twentieth of each core.
_SETTINGS = {
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "2s",
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.memory.monitor-interval": "1s",
    "distributed.worker.profile.enabled": False,
}


@contextmanager
def local_cluster(workers: int, log: Path) -> Iterator[str]:
    """Gives the scheduler's address."""
    log.parent.mkdir(exist_ok=True)
    with log.open("wb") as errors:
        child = start_child(__name__, workers, stdout=PIPE, stderr=errors)
    try:
        import distributed  # noqa: F401  The caller is about to, and now is when there is time.

        assert child.stdout
        announcement = child.stdout.readline()
        if not announcement:
            raise WorkFailed(f"the Dask cluster did not start. Its log is {log}.")
        yield announcement.decode().strip()
    finally:
        end_child(child)


def _serve(workers: int) -> None:
    import dask
    from distributed import LocalCluster

    to_parent = os.dup(1)
    os.dup2(2, 1)  # All else that is printed goes to the log.
    dask.config.set(_SETTINGS)
    cluster = LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    os.write(to_parent, f"{cluster.scheduler_address}\n".encode())
    threading.Event().wait()


if __name__ in ("__main__", "__mp_main__"):  # The second is its name in the workers.
    collect_less_often()
if __name__ == "__main__":
    end_with_parent()
    _serve(int(sys.argv[1]))
