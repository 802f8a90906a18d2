"""A Dask cluster that is opened for one run, in a child process: see `cluster_process.py`."""

import os
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from parlour.base import WorkFailed, end_child, has_ended, start_child
from parlour.flows.execution.pools.cluster_choice import ClusterChoice
from parlour.flows.execution.pools.passwords import Password, new_password

PATIENT_WITH_THE_NETWORK = {
    "DASK_DISTRIBUTED__COMM__TIMEOUTS__TCP": "600s",
    "DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "600s",
}
"""By Dask's defaults, a worker that is cut off for 30 s exits for good."""
_PROCESS = "parlour.flows.execution.pools.cluster_process"


@dataclass(frozen=True)
class Announcement:
    """How to reach a cluster that has started. Its keys travel only in the pipe to the parent."""

    scheduler_address: str
    security: Any
    dashboard_host: str | None
    """Where the dashboard listens, if it asks for the password."""


class ChildCluster:
    """A cluster that may still be starting."""

    def __init__(self, process: Popen[bytes], log: Path, password: Password) -> None:
        self._process, self._log, self._password = process, log, password
        self._announced: Announcement | None = None
        self._reading = threading.Lock()
        self._failure = ""
        self.troubles: list[str] = []
        """What the cluster has had to report, each once."""

    def scheduler(self) -> Announcement:
        """Waits for the scheduler."""
        import distributed  # noqa: F401  The caller is about to, and now is when there is time.

        with self._reading:
            if not self._announced and not self._failure:
                self._announced = self._listen()
                threading.Thread(target=self._listen, daemon=True).start()
        if not self._announced:
            raise WorkFailed(
                f"the Dask cluster did not start{self._failure}. Its log is {self._log}."
            )
        return self._announced

    def way_into(self, dashboard: str) -> str | None:
        """Dask's link, with where its password is. None if the cluster serves no pages."""
        announced = self.scheduler()
        if announced.dashboard_host == "127.0.0.1":  # Dask's link has the scheduler's own host.
            dashboard = dashboard.replace(
                str(urlsplit(announced.scheduler_address).hostname), "127.0.0.1"
            )
        if announced.dashboard_host:
            return dashboard + self._password.whereabouts
        return None if announced.scheduler_address.startswith("tls:") else dashboard

    def fail_if_ended(self) -> None:
        """Spares the wait for a scheduler that nobody will start again."""
        if has_ended(self._process):
            raise WorkFailed(
                f"the Dask cluster has ended{self._failure}. Its log is {self._log}. "
                "Run again to go on."
            )

    def _listen(self) -> Announcement | None:
        """Takes what the process sends, up to an announcement, a failure or its end."""
        assert self._process.stdout
        with suppress(EOFError, ValueError, pickle.UnpicklingError):  # The pipe is closed.
            while not self._failure:
                match pickle.load(self._process.stdout):
                    case Announcement() as announced:
                        return announced
                    case WorkFailed() as failure:
                        self._failure = f": {str(failure).rstrip('.')}"
                    case trouble if trouble not in self.troubles:
                        self.troubles.append(trouble)
        return None


@contextmanager
def open_child_cluster(choice: ClusterChoice) -> Iterator[ChildCluster]:
    """Opens the cluster of the chosen file, or else one on loopback."""
    log, environment = choice.log, PATIENT_WITH_THE_NETWORK | dict(os.environ)
    log.parent.mkdir(exist_ok=True)
    with (
        TemporaryDirectory(prefix="parlour-", ignore_cleanup_errors=True) as scratch,
        new_password(Path(scratch)) as password,
    ):
        arguments = [scratch, password.file, choice.workers or 0, *filter(None, [choice.file])]
        with log.open("wb") as errors:
            child = start_child(_PROCESS, *arguments, stdout=PIPE, stderr=errors, env=environment)
        try:
            yield ChildCluster(child, log, password)
        finally:
            end_child(child, time_to_close(is_local=choice.is_local))


def time_to_close(*, is_local: bool) -> float:
    """In seconds. A cluster of other machines has to give them back."""
    return 2 if is_local else 30
