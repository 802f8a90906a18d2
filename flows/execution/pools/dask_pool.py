"""A Dask cluster as a pool, whose workers may come, go and stall."""

import math
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from parlour.base import WorkFailed
from parlour.flows.execution.pools.cluster_choice import ClusterChoice
from parlour.flows.execution.pools.dask_client import address_of, connected, on_loop_of
from parlour.flows.execution.pools.dask_placement import Placement
from parlour.flows.execution.pools.dask_workers import OTHER_CODE, SILENT, WorkerRoll, least_memory
from parlour.flows.execution.pools.local_dask_cluster import ChildCluster, local_cluster
from parlour.flows.execution.pools.pool import Pool
from parlour.tasks import Work, WorkerMemory, code_stamp, perform

if TYPE_CHECKING:
    from distributed import Client

_CHECK_EVERY, _CHECK_WHILE_SHORT = 1.0, 0.1
_WAIT_FOR_AN_ANSWER = 30
_WAIT_WHEN_LATE = 10
_BACKLOG_SECONDS = 8
"""An adaptive cluster grows only while more than five seconds of work wait for each thread."""


@dataclass(eq=False)
class _Piece:
    """A piece of work, which is sent again if its worker stalls. The first result counts."""

    work: Work
    result: Future[Any] = field(default_factory=Future)
    copies: list[Any] = field(default_factory=list)
    """Dask's futures, the latest last."""
    allowed: list[str] | None = None
    """The workers that the latest may run on, if not on any."""
    was_finished: bool = False
    """Whether the latest had finished at the last check."""


class DaskPool(Pool):
    def __init__(
        self, client: "Client", cluster: ClusterChoice, warn: Callable[[str], None]
    ) -> None:
        self._client, self._cluster = client, cluster
        self._memory: WorkerMemory | None = None
        self.slots = 0
        self.workers = WorkerRoll(client, warn)
        self._address = address_of(client)
        self.placement = Placement(client)
        self._able: dict[str, int] = {}
        """The threads of each able worker."""
        self._unsent: list[_Piece] = []
        self._pieces: set[_Piece] = set()
        self._has_had_workers = False
        self._checked_at, self._manned_at = -math.inf, time.monotonic()

    @property
    def memory(self) -> WorkerMemory | None:
        return self._memory

    def submit(self, work: Work) -> Future[Any]:
        piece = _Piece(work)
        self._send(piece)
        self._pieces.add(piece)
        piece.result.add_done_callback(lambda _: self._forget(piece))
        return piece.result

    def room(self, piece_seconds: float, seconds_left: float) -> int:
        """How many pieces to have out: some even with no workers, as waiting work brings them."""
        if self.workers and not self.slots:
            return 0
        backlog = 0 if self._cluster.scheduler is None else min(_BACKLOG_SECONDS, seconds_left / 4)
        return max(2, math.ceil(backlog / max(1, piece_seconds))) * self.slots + 2

    def check(self, *, is_late: bool = False) -> None:
        unsent, self._unsent = self._unsent, []
        for piece in unsent:
            if not piece.result.done():
                self._send(piece)
        pause = _CHECK_EVERY if self.slots else _CHECK_WHILE_SHORT
        if time.monotonic() - self._checked_at < pause * max(1, len(self.workers) / 100):
            return
        self.workers.update(self._ask("identity", n_workers=-1)["workers"])
        able, self._checked_at = self.workers.able, time.monotonic()
        self._able = {address: facts["nthreads"] for address, facts in able.items()}
        self.slots, self._memory = sum(self._able.values()), least_memory(able.values())
        self._has_had_workers |= bool(able)
        if able:
            self._resend_what_is_stuck()
        if able or self.workers.is_any_finishing:
            self._manned_at = time.monotonic()
        else:
            self._give_up_if_hopeless(is_late=is_late)

    def release(self, key: str) -> None:
        self.placement.release(key)

    def recheck_workers(self) -> None:
        self.placement.forget_deliveries()
        self.workers.recheck()
        self.slots, self._checked_at = 0, -math.inf

    def _send(self, piece: _Piece) -> None:
        work = piece.work
        needs_placing = bool(work.state_key or work.data)
        try:
            allowed = self.placement.workers_for(work, self._able) if self._able else []
            if needs_placing and self.workers and not allowed:
                self._unsent += [piece] * (piece not in self._unsent)
                return
            is_free = len(allowed) == len(self.workers) and not (needs_placing and allowed)
            piece.allowed = None if is_free else allowed
            copy = self._client.submit(
                perform,
                replace(work, data=()),
                code_stamp(),
                key=f"{piece.work.function.__name__}-{uuid.uuid4().hex}",
                workers=piece.allowed,
            )
        except Exception:
            self._ask("identity", n_workers=0)  # Says so, if it is the scheduler that is lost.
            raise
        piece.copies.append(copy)
        piece.was_finished = False
        on_loop_of(self._client, _deliver(copy, piece.result))

    def _forget(self, piece: _Piece) -> None:
        self._pieces.discard(piece)
        if unwanted := [copy for copy in piece.copies if not copy.done()]:
            on_loop_of(self._client, _cancel(self._client, unwanted))
        piece.copies = []

    def _resend_what_is_stuck(self) -> None:
        troubles, able = self.workers.troubles, set(self._able)
        running = self._ask("processing") if troubles else {}
        held = {key for address in troubles for key in running.get(address, ())}
        for piece in list(self._pieces):
            for latest in piece.copies[-1:]:
                # Results are fetched in batches, and one from a silent worker holds its batch up.
                is_unfetched = piece.was_finished and SILENT in troubles.values()
                piece.was_finished = latest.done()
                is_stranded = piece.allowed is not None and able.isdisjoint(piece.allowed)
                if latest.key in held or is_unfetched or is_stranded:
                    self._send(piece)

    def _give_up_if_hopeless(self, *, is_late: bool) -> None:
        troubles, wait = self.workers.troubles, self._cluster.wait_for_workers
        if self.workers and list(troubles.values()) == [OTHER_CODE] * len(self.workers):
            named = ", ".join(map(self.workers.name_of, troubles))
            raise WorkFailed(f"every worker has other code than this Parlour: {named}.")
        if is_late and (troubles or self._has_had_workers):
            wait = min(wait, _WAIT_WHEN_LATE)
        if time.monotonic() - self._manned_at > wait:
            unable = [f"{self.workers.name_of(a)} is {trouble}" for a, trouble in troubles.items()]
            lacking = "able worker" if self.workers else "workers"
            raise WorkFailed(
                f"the Dask scheduler at {self._address} has had no {lacking} for {wait:g} s"
                f"{': ' * bool(unable)}{', '.join(unable)}. Run again to go on. "
                "--wait-for-workers sets how long to wait."
            )

    def _ask(self, question: str, **arguments: object) -> Any:
        with suppress(Exception):
            if self._client.status == "running" and self._client.scheduler:
                call = getattr(self._client.scheduler, question)
                return self._client.sync(call, **arguments, callback_timeout=_WAIT_FOR_AN_ANSWER)
        raise WorkFailed(f"the Dask scheduler at {self._address} was lost. Run again to go on.")


@contextmanager
def open_dask_pool(
    cluster: ClusterChoice,
    note: Callable[[str], None],
    warn: Callable[[str], None],
    started: ChildCluster | None = None,
) -> Iterator[Pool]:
    """The user's cluster, or else one on this machine: `started`, or one that is started here."""
    with ExitStack() as stack:
        scheduler = cluster.scheduler
        if scheduler is None:
            scheduler = (started or stack.enter_context(local_cluster(cluster))).address()
        client = stack.enter_context(connected(scheduler))
        note(f"Dask dashboard: {client.dashboard_link}")
        pool = DaskPool(client, cluster, warn)
        try:
            yield pool
        finally:
            if cluster.scheduler is not None:
                pool.placement.wait_for_drops()
        if cluster.scheduler is not None:  # Ours may only be slow to start.
            pool.workers.name_the_unanswered()


async def _deliver(copy: Any, result: Future[Any]) -> None:
    with suppress(InvalidStateError):  # Another copy came first, or it is no longer wanted.
        try:
            value = await copy
        except Exception as error:
            result.set_exception(error)
        else:
            result.set_result(value)


async def _cancel(client: "Client", copies: list[Any]) -> None:
    with suppress(Exception):
        await client.cancel(copies)
