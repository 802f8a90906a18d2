"""A Dask cluster as a pool, whose workers and scheduler may come, go and stall."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from parlour.base import WorkFailed, spoken_time
from parlour.flows.execution.pools.child_cluster import ChildCluster, open_child_cluster
from parlour.flows.execution.pools.cluster_choice import ClusterChoice
from parlour.flows.execution.pools.dask_placement import Placement
from parlour.flows.execution.pools.dask_tasks import DaskTask, DaskTasks
from parlour.flows.execution.pools.dask_workers import OTHER_CODE, SILENT, WorkerRoll, least_memory
from parlour.flows.execution.pools.pool import Pool
from parlour.flows.execution.pools.scheduler_link import SchedulerLink, Survey, linked_to
from parlour.tasks import Work, WorkerMemory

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
    copies: list[DaskTask] = field(default_factory=list)
    """The latest is last."""
    allowed: list[str] | None = None
    """The workers that the latest may run on, if not on any."""
    was_finished: bool = False
    """Whether the latest had finished at the last check, with a worker silent."""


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
        self._tasks = DaskTasks(link.client)
        self._unsent: dict[_Piece, None] = {}
        self._unwanted: deque[DaskTask] = deque()
        """Tasks that are yet to be cancelled. The client's thread adds to them too."""
        self._pieces: set[_Piece] = set()
        self._troubles_told = 0
        self._has_had_workers = self._is_waiting_for_scheduler = False
        self._checked_at, self._manned_at = -math.inf, time.monotonic()

    @property
    def memory(self) -> WorkerMemory | None:
        return self._memory

    def submit(self, work: Work) -> Future[Any]:
        piece = _Piece(work)
        self._unsent[piece] = None
        self._pieces.add(piece)
        piece.result.add_done_callback(lambda _: self._forget(piece))
        return piece.result

    def flush(self) -> None:
        if unwanted := [self._unwanted.popleft() for _ in range(len(self._unwanted))]:
            self._tasks.cancel(unwanted)
        if self._is_waiting_for_scheduler or self._link.is_broken:
            return
        unsent, self._unsent = self._unsent, {}
        alike = defaultdict[object, list[_Piece]](list)
        for piece in (each for each in unsent if not each.result.done()):
            needs = piece if piece.work.state_key else tuple(each.key for each in piece.work.data)
            alike[needs].append(piece)
        for pieces in alike.values():
            try:
                self._send_if_placed(pieces)
            except Exception:
                if not self._link.is_broken:
                    raise
                self._unsent |= dict.fromkeys(pieces)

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
        self._tasks = DaskTasks(self._link.client)
        self.recheck_workers()
        for piece in list(self._pieces):
            piece.copies, self._unsent[piece] = [], None

    def _send_if_placed(self, pieces: Sequence[_Piece]) -> None:
        """Sends pieces that need the same of a worker, or else keeps them for later."""
        work = pieces[0].work
        able = self.placement.workers_for(work, self._able) if self._able else []
        if self.workers and not able:
            self._unsent |= dict.fromkeys(pieces)
            return
        allowed = None if len(able) == len(self.workers) else able
        if work.state_key or work.data:
            allowed = able or _NO_WORKER_YET
        copies = self._tasks.send([(each.work, each.result) for each in pieces], allowed)
        for piece, copy in zip(pieces, copies, strict=True):
            piece.copies.append(copy)
            piece.allowed, piece.was_finished = allowed, False

    def _forget(self, piece: _Piece) -> None:
        self._pieces.discard(piece)
        self._unwanted.extend([copy for copy in piece.copies if not copy.future.done()])
        piece.copies = []

    def _resend_what_is_stuck(self, survey: Survey) -> None:
        troubles, able = self.workers.troubles, set(self._able)
        held = {key for address in troubles for key in survey.processing.get(address, ())}
        is_any_silent = SILENT in troubles.values()
        for piece in self._pieces.copy() - self._unsent.keys():
            for latest in piece.copies[-1:]:
                # Results are fetched in batches, and one from a silent worker holds its batch up.
                is_unfetched = piece.was_finished and is_any_silent
                piece.was_finished = is_any_silent and latest.future.done()
                is_stranded = piece.allowed is not None and able.isdisjoint(piece.allowed)
                if latest.future.key in held or is_unfetched or is_stranded or latest.is_over:
                    self._unsent[piece] = None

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
