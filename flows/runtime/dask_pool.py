"""A Dask cluster as a pool: workers come and go, and those with other code get no work."""

import logging
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from parlour.base import WorkFailed
from parlour.flows.runtime.local_dask_cluster import local_cluster
from parlour.flows.runtime.pool import Pool, cores
from parlour.flows.runtime.progress import Watcher
from parlour.tasks import Work, code_stamp, perform
from parlour.warehouse import Workspace

if TYPE_CHECKING:
    from distributed import Client

WAIT_FOR_WORKERS = 60
_WAIT_FOR_SCHEDULER = 15
_WAIT_FOR_VETTING = 5


class Cluster:
    def __init__(self, client: "Client", address: str, watcher: Watcher) -> None:
        self.client, self.address, self.watcher = client, address, watcher
        self.slots = 0
        self._vetted: dict[str, bool] = {}
        """By address, whether a worker has our code."""
        self._only: list[str] | None = None
        self._confined: dict[Future[Any], list[str]] = {}
        self._last_manned = time.monotonic()

    def submit(self, work: Work) -> Future[Any]:
        executor = self.client.get_executor(pure=False, workers=self._only)
        try:
            future: Future[Any] = executor.submit(perform, work, code_stamp())
        except Exception:
            self.check()
            raise
        if self._only:
            self._confined[future] = self._only
        return future

    def check(self) -> None:
        workers = self._workers()
        self._vet({address: workers[address] for address in workers.keys() - self._vetted.keys()})
        ours = [address for address in workers if self._vetted.get(address)]
        refused = [_named(workers, a) for a in workers if self._vetted.get(a) is False]
        self.slots = sum(workers[address]["nthreads"] for address in ours)
        self._only = ours if len(ours) < len(workers) else None
        for future, allowed in list(self._confined.items()):
            if future.done() or not workers.keys() & allowed:
                future.cancel()  # The dispatcher sends it again.
                del self._confined[future]

        if ours:
            self._last_manned = time.monotonic()
        elif refused and len(refused) == len(workers):
            raise WorkFailed(
                f"every worker has other code than this Parlour: {', '.join(refused)}."
            )
        elif time.monotonic() - self._last_manned > WAIT_FOR_WORKERS:
            raise WorkFailed(
                f"the Dask scheduler at {self.address} has had no workers for {WAIT_FOR_WORKERS} s."
            )

    def _workers(self) -> dict[str, Any]:
        with suppress(Exception):
            if self.client.status == "running" and self.client.scheduler:
                identity = self.client.sync(
                    self.client.scheduler.identity,
                    n_workers=-1,
                    callback_timeout=WAIT_FOR_WORKERS / 2,
                )
                return dict(identity["workers"])
        raise WorkFailed(f"the Dask scheduler at {self.address} was lost. Run again to go on.")

    def _vet(self, newcomers: dict[str, Any]) -> None:
        """One that does not answer gets no work, and is asked again at the next check."""
        if not newcomers:
            return
        try:
            stamps = self.client.run(
                code_stamp, workers=list(newcomers), on_error="return",
                callback_timeout=_WAIT_FOR_VETTING,
            )  # fmt: skip
        except OSError:
            return
        for address, stamp in stamps.items():
            if not isinstance(stamp, OSError):
                self._vetted[address] = stamp == code_stamp()
            if self._vetted.get(address) is False:
                self.watcher.warn(
                    f"The worker {_named(newcomers, address)} is refused: its code, games or Numba "
                    "differ from those here. Install the same versions on it."
                )


@contextmanager
def cluster(
    workspace: Workspace, watcher: Watcher, *, workers: int | None, scheduler: str | None
) -> Iterator[Pool]:
    """The cluster at `scheduler`, or else one that is started and stopped here."""
    with ExitStack() as stack:
        log = workspace.root / "logs" / "dask.log"
        address = scheduler or stack.enter_context(local_cluster(workers or cores(), log))
        client = stack.enter_context(connected(address))
        watcher.note(f"Dask dashboard: {client.dashboard_link}")
        yield Cluster(client, address, watcher)


@contextmanager
def connected(address: str) -> Iterator["Client"]:
    from distributed import Client

    # A slice of a large solve carries its tables, once. There is nothing for the user to mend.
    warnings.filterwarnings("ignore", "Sending large graph", module="distributed.client")
    # Whatever Dask would log of a lost connection is said once, in our own words.
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        try:
            client = Client(
                address, timeout=_WAIT_FOR_SCHEDULER, set_as_default=False, name="parlour"
            )
        except Exception as error:
            raise WorkFailed(f"cannot reach the Dask scheduler at {address}: {error}") from None
        try:
            yield client
        finally:
            with suppress(Exception):
                client.close(timeout=2)
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _named(workers: dict[str, Any], address: str) -> str:
    name = workers[address]["name"]
    return address if name == address else f"{name} ({address})"
