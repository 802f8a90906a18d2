"""A Dask cluster as a pool, whose workers and scheduler may come, go and stall."""

import math
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from parlour.base import WorkFailed, spoken_time
from parlour.flows.execution.pools.child_cluster import ChildCluster, open_child_cluster
from parlour.flows.execution.pools.cluster_choice import ClusterChoice
from parlour.flows.execution.pools.dask_client import on_loop_of
from parlour.flows.execution.pools.dask_placement import Placement
from parlour.flows.execution.pools.dask_workers import OTHER_CODE, SILENT, WorkerRoll, least_memory
from parlour.flows.execution.pools.pool import Pool
from parlour.flows.execution.pools.scheduler_link import SchedulerLink, Survey, linked_to
from parlour.tasks import Work, WorkerMemory, code_stamp, perform

if TYPE_CHECKING:
    from distributed import Client

_CHECK_EVERY, _CHECK_WHILE_SHORT = 1.0, 0.1
_WAIT_WHEN_LATE = 10
_NO_WORKER_YET = ["parlour-waits-for-a-worker"]
"""Work that is sent there runs nowhere, but makes an adaptive cluster grow."""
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
    fetching: Future[None] | None = None
    """Waits for the latest. If it ends with no result, the connection was lost."""


class DaskPool(Pool):
    def __init__(
        self,
        link: SchedulerLink,
        cluster: ClusterChoice,
        child: ChildCluster | None,
        note: Callable[[str], None],
        warn: Callable[[str], None],
    ) -> None:
        self._link, self._cluster, self._child = link, cluster, child
        self._note, self._warn = note, warn
        self._memory: WorkerMemory | None = None
        self.slots = 0
        self.workers = WorkerRoll(link, note, warn)
        self.placement = Placement(link)
        self._able: dict[str, int] = {}
        """The threads of each able worker."""
        self._unsent: dict[_Piece, None] = {}
        self._pieces: set[_Piece] = set()
        self._troubles_told = 0
        self._has_had_workers = self._is_waiting_for_scheduler = False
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
        if self._is_waiting_for_scheduler or (self.workers and not self.slots):
            return 0
        backlog = 0 if self._cluster.is_local else min(_BACKLOG_SECONDS, seconds_left / 4)
        return max(2, math.ceil(backlog / max(1, piece_seconds))) * self.slots + 2

    def check(self, *, is_late: bool = False) -> None:
        for trouble in self._child.troubles[self._troubles_told :] if self._child else ():
            self._warn(trouble)
            self._troubles_told += 1
        unsent, self._unsent = self._unsent, {}
        for piece in unsent:
            if not piece.result.done():
                self._send(piece)
        pause = _CHECK_EVERY if self.slots else _CHECK_WHILE_SHORT
        if time.monotonic() - self._checked_at < pause * max(1, len(self.workers) / 100):
            return
        with_tasks = bool(self.workers.troubles)
        if survey := self._link.survey(with_tasks=with_tasks, on_new_client=self._start_again):
            self._take(survey)
        elif self._link.is_silent:
            self._wait_for_scheduler()
        if not self.slots:
            self._give_up_if_hopeless(is_late=is_late)

    def release(self, key: str) -> None:
        self.placement.release(key)

    def recheck_workers(self) -> None:
        self.placement.forget_deliveries()
        self.workers.recheck()
        self.slots, self._checked_at = 0, -math.inf

    def _take(self, survey: Survey) -> None:
        if self._is_waiting_for_scheduler:
            self._note(f"The Dask scheduler at {self._link.address} answers again.")
            self._is_waiting_for_scheduler, self._manned_at = False, time.monotonic()
        self.workers.update(survey.workers)
        able, self._checked_at = self.workers.able, time.monotonic()
        self._able = {address: facts["nthreads"] for address, facts in able.items()}
        self.slots, self._memory = sum(self._able.values()), least_memory(able.values())
        self._has_had_workers |= bool(able)
        if able:
            self._resend_what_is_stuck(survey)
        if able or self.workers.is_any_finishing:
            self._manned_at = time.monotonic()

    def _wait_for_scheduler(self) -> None:
        if self._child:
            self._child.fail_if_ended()
        if not self._is_waiting_for_scheduler:
            wait = self._cluster.patience(has_had_workers=True)
            limit = "" if wait == math.inf else f", for up to {spoken_time(wait)}"
            self._warn(
                f"The Dask scheduler at {self._link.address} does not answer at "
                f"{time.strftime('%H:%M:%S')}. Waiting to reconnect{limit}."
            )
        self._is_waiting_for_scheduler, self.slots, self._able = True, 0, {}
        self.workers.excuse_silence()

    def _start_again(self) -> None:
        self.recheck_workers()
        for piece in list(self._pieces):
            piece.copies, self._unsent[piece] = [], None

    def _send(self, piece: _Piece) -> None:
        if self._is_waiting_for_scheduler or self._link.is_broken:
            self._unsent[piece] = None
            return
        try:
            self._send_if_placed(piece)
        except Exception:
            if not self._link.is_broken:
                raise
            self._unsent[piece] = None

    def _send_if_placed(self, piece: _Piece) -> None:
        work, client = piece.work, self._link.client
        allowed = self.placement.workers_for(work, self._able) if self._able else []
        if self.workers and not allowed:
            self._unsent[piece] = None
            return
        if work.state_key or work.data:
            piece.allowed = allowed or _NO_WORKER_YET
        else:
            piece.allowed = None if len(allowed) == len(self.workers) else allowed
        key, bare = f"{work.function.__name__}-{uuid.uuid4().hex}", replace(work, data=())
        piece.copies.append(
            copy := client.submit(perform, bare, code_stamp(), key=key, workers=piece.allowed)
        )
        piece.was_finished = False
        piece.fetching = on_loop_of(client, _fetch(copy, piece.result))

    def _forget(self, piece: _Piece) -> None:
        self._pieces.discard(piece)
        if unwanted := [copy for copy in piece.copies if not copy.done()]:
            on_loop_of(self._link.client, _cancel(self._link.client, unwanted))
        piece.copies = []

    def _resend_what_is_stuck(self, survey: Survey) -> None:
        troubles, able = self.workers.troubles, set(self._able)
        held = {key for address in troubles for key in survey.processing.get(address, ())}
        for piece in self._pieces.copy() - self._unsent.keys():
            for latest in piece.copies[-1:]:
                # Results are fetched in batches, and one from a silent worker holds its batch up.
                is_unfetched = piece.was_finished and SILENT in troubles.values()
                piece.was_finished = latest.done()
                is_stranded = piece.allowed is not None and able.isdisjoint(piece.allowed)
                is_lost = piece.fetching and piece.fetching.done() and not piece.result.done()
                if latest.key in held or is_unfetched or is_stranded or is_lost:
                    self._send(piece)

    def _give_up_if_hopeless(self, *, is_late: bool) -> None:
        troubles, is_lost = self.workers.troubles, self._is_waiting_for_scheduler
        if self.workers and list(troubles.values()) == [OTHER_CODE] * len(self.workers):
            named = ", ".join(map(self.workers.name_of, troubles))
            raise WorkFailed(f"every worker has other code than this Parlour: {named}.")
        wait = self._cluster.patience(has_had_workers=self._has_had_workers or is_lost)
        advice = "--wait-for-workers sets how long to wait."
        if is_late and (troubles or self._has_had_workers or is_lost) and wait > _WAIT_WHEN_LATE:
            wait, advice = _WAIT_WHEN_LATE, "It waits no longer, as stop_after has passed."
        if time.monotonic() - self._manned_at <= wait:
            return
        if is_lost:
            what = f"was lost, and has not answered for {wait:g} s"
        else:
            unable = [f"{self.workers.name_of(a)} is {trouble}" for a, trouble in troubles.items()]
            lacking = "able worker" if self.workers else "workers"
            what = f"has had no {lacking} for {wait:g} s{': ' * bool(unable)}{', '.join(unable)}"
        log = ""
        if self._child:
            last = "".join(f" Its last report: {each}" for each in self._child.troubles[-1:])
            log = f" The cluster's log is {self._cluster.log}.{last}"
        raise WorkFailed(
            f"the Dask scheduler at {self._link.address} {what}. Run again to go on. {advice}{log}"
        )


@contextmanager
def open_dask_pool(
    cluster: ClusterChoice,
    note: Callable[[str], None],
    warn: Callable[[str], None],
    child: ChildCluster | None = None,
) -> Iterator[Pool]:
    """The user's cluster, or else one of the run's own: `child`, or one that is opened here."""
    with ExitStack() as stack:
        if cluster.scheduler is None:
            child = child or stack.enter_context(open_child_cluster(cluster))
        link = stack.enter_context(linked_to(child.scheduler() if child else cluster.scheduler))
        dashboard = link.dashboard_link
        if dashboard := child.way_into(dashboard) if child and dashboard else dashboard:
            note(f"Dask dashboard: {dashboard}")
        pool = DaskPool(link, cluster, child, note, warn)
        try:
            yield pool
        finally:
            pool.workers.turnover.sum_up()
            if not child:
                pool.placement.wait_for_drops()
        if not child:  # Ours may only be slow to start.
            pool.workers.name_the_unanswered()


async def _fetch(copy: Any, result: Future[Any]) -> None:
    with suppress(InvalidStateError):  # Another copy came first, or it is no longer wanted.
        try:
            value = await copy
        except Exception as error:
            if copy.status == "error" or not isinstance(error, OSError | CancelledError):
                result.set_exception(error)
        else:
            result.set_result(value)


async def _cancel(client: "Client", copies: list[Any]) -> None:
    with suppress(Exception):
        await client.cancel(copies)
