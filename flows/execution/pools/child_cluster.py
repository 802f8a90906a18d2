"""A Dask cluster that is opened for one run, in a child process: see `cluster_process.py`."""

import os
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from parlour.base import WorkFailed, end_child, has_ended, start_child
from parlour.flows.execution.pools.cluster_choice import ClusterChoice

PATIENT_WITH_THE_NETWORK = {
    "DASK_DISTRIBUTED__COMM__TIMEOUTS__TCP": "600s",
    "DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "600s",
}
"""By Dask's defaults, a worker that is cut off for 30 s exits for good."""
_PROCESS = "parlour.flows.execution.pools.cluster_process"


class ChildCluster:
    """A cluster that may still be starting."""

    def __init__(self, process: Popen[bytes], log: Path) -> None:
        self._process, self._log = process, log
        self._announced: Any = None
        self._reading = threading.Lock()

    def scheduler(self) -> Any:
        """Waits for the scheduler, and gives its `scheduler_address` and `security`."""
        import distributed  # noqa: F401  The caller is about to, and now is when there is time.

        assert self._process.stdout
        with self._reading, suppress(EOFError):
            self._announced = self._announced or pickle.load(self._process.stdout)
        if self._announced is None or isinstance(self._announced, str):
            why = f": {self._announced.rstrip('.')}" if self._announced else ""
            raise WorkFailed(f"the Dask cluster did not start{why}. Its log is {self._log}.")
        return self._announced

    def fail_if_ended(self) -> None:
        """Spares the wait for a scheduler that nobody will start again."""
        if has_ended(self._process):
            raise WorkFailed(
                f"the Dask cluster has ended. Its log is {self._log}. Run again to go on."
            )


@contextmanager
def open_child_cluster(choice: ClusterChoice) -> Iterator[ChildCluster]:
    """Opens the cluster of the chosen file, or else one on loopback."""
    log, environment = choice.log, PATIENT_WITH_THE_NETWORK | dict(os.environ)
    log.parent.mkdir(exist_ok=True)
    arguments = [choice.workers or 0, *filter(None, [choice.file])]
    with log.open("wb") as errors:
        child = start_child(_PROCESS, *arguments, stdout=PIPE, stderr=errors, env=environment)
    try:
        yield ChildCluster(child, log)
    finally:
        end_child(child, time_to_close(is_local=choice.is_local))


def time_to_close(*, is_local: bool) -> float:
    """In seconds. A cluster of other machines has to give them back."""
    return 2 if is_local else 30
