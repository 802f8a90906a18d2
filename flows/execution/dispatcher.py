"""The loop that feeds jobs' work to a pool, in turn, and hands on what comes back."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from parlour.base import BadInput, EncodedGames, RunCancelled, WorkFailed, worded
from parlour.flows.execution.pacing import Pacing
from parlour.flows.execution.pools import Pool
from parlour.tasks import Job, OtherCode, Output, Pace, Printed, Records, Work
from parlour.warehouse.files import Writer

_ATTEMPTS = 3
_MOST_AT_ONCE = 200
"""The pieces that are given out before the loop looks again for results, and for Ctrl-C."""
_LONGEST_TURN = 1.5
"""A piece of work that takes more than this many times its share costs its job further turns."""
_SECONDS_TO_STORE = 3.5
"""How long workers get, once the run is told to stop, for results that only they can give."""


@dataclass(eq=False)
class Ticket:
    job: Job
    outcome: Future[str | None] = field(default_factory=Future)
    """None once the job is finished, or its error once it has failed."""
    is_queued: bool = False
    turns_owed: float = 0.0
    """For pieces that took too long, as one slow game may."""
    state_keys: set[str] = field(default_factory=set)
    """The keys of the state that the job has on workers."""


@dataclass(frozen=True)
class _Flight:
    ticket: Ticket
    work: Work
    seconds: float
    """How long it should take."""
    attempt: int = 1


class Dispatcher(threading.Thread):
    """Feeds the admitted jobs to a pool, from a thread where Ctrl-C cannot land in a write."""

    def __init__(
        self,
        pool: Pool,
        writer: Writer,
        warn: Callable[[str], None],
        stop_after: float | None,
        stop_sooner: Mapping[str, float] | None = None,
    ) -> None:
        """`stop_sooner` gives some unlimited jobs, by `config_id`, a shorter `stop_after`."""
        super().__init__(name="dispatcher", daemon=True)
        self.pool, self.writer, self.warn = pool, writer, warn
        self.stop_after, self._stop_sooner = stop_after or math.inf, stop_sooner or {}
        self.began = math.inf
        """When a job first had a worker, by the wall clock, which goes on while a laptop sleeps."""
        self._made_at = time.time()
        self.tickets: dict[Job, Ticket] = {}
        self.failures: dict[Job, str] = {}
        self.games_played, self.cpu_seconds = 0, 0.0
        self.trouble: BaseException | None = None
        """What ended the loop, if it was not told to end."""
        self._admitting = threading.Lock()
        self._closed = False
        self._inbox: queue.SimpleQueue[Ticket | Future[Any] | None] = queue.SimpleQueue()
        self._ready: deque[Ticket] = deque()
        self._open: set[Ticket] = set()
        self._flying: dict[Future[Any], _Flight] = {}
        self._retries: deque[_Flight] = deque()
        self._kept: set[str] = set()
        self._pieces_given, self._has_more_to_give = 0, False
        self._stops_passed = 0.0
        """The longest `stop_after`, the run's or a shorter one, that has passed."""

    @property
    def is_time_up(self) -> bool:
        return self._stops_passed >= self.stop_after

    @property
    def deadline(self) -> float:
        return self.began + self.stop_after

    def admit(self, jobs: Iterable[Job]) -> list[Future[str | None]]:
        """Starts jobs, and gives their outcomes to wait for. Any thread may call this."""
        with self._admitting:
            if self._closed:
                raise self._why_closed()
            tickets = [Ticket(job) for job in jobs]
            for ticket in tickets:
                self.tickets[ticket.job] = ticket
                self._inbox.put(ticket)
            return [ticket.outcome for ticket in tickets]

    def tell_to_stop(self) -> None:
        """Has the thread store what has been done, abandon the rest, and end."""
        self._inbox.put(None)

    def run(self) -> None:
        try:
            try:
                self._loop()
                self._fetch_unstored()
            finally:
                self._abandon(set(self._open))
                self.writer.flush()
                self.pool.flush()
                for key in self._kept:
                    self.pool.release(key)
        except BaseException as error:
            self.trouble = error
        with self._admitting:
            self._closed = True
        for ticket in self.tickets.values():
            if not ticket.outcome.done():
                ticket.outcome.set_exception(self._why_closed())

    def _why_closed(self) -> WorkFailed:
        return (
            WorkFailed(str(self.trouble)) if self.trouble else RunCancelled("The run was stopped.")
        )

    def _loop(self) -> None:
        stops = sorted({*self._stop_sooner.values(), self.stop_after})
        while self._take_inbox():
            since = self._made_at if self.began == math.inf else self.began
            self.pool.check(is_late=time.time() > since + self.stop_after)
            if self._open and self.pool.slots:
                self.began = min(self.began, time.time())
            # With no able worker, the pool soon says why, and the run does not pass for complete.
            if stops and time.time() > self.began + stops[0] and self.pool.slots:
                self._stops_passed = stops.pop(0)
                for ticket in list(self._open):
                    self._review(ticket)
            self._submit()
            if self.writer.is_due:
                self.writer.flush()

    def _fetch_unstored(self) -> None:
        """Winds down the jobs that need a worker to store their results, and abandons the rest."""
        with self._admitting:
            self._closed = True
        self._abandon({each for each in self._open if not each.job.needs_worker_to_store})
        self.writer.flush()
        for ticket in list(self._open):
            self._review(ticket)
        end = time.monotonic() + _SECONDS_TO_STORE
        with suppress(WorkFailed):  # The workers may have been stopped too.
            while self._open and time.monotonic() < end:
                self._submit()
                self._take_inbox()

    def _abandon(self, tickets: Collection[Ticket]) -> None:
        self._open.difference_update(tickets)
        for future, flight in list(self._flying.items()):
            if flight.ticket not in self._open:
                future.cancel()
        self._retries = deque(each for each in self._retries if each.ticket in self._open)
        for ticket in tickets:
            self._store(ticket.job.unstored())

    def _take_inbox(self) -> bool:
        """Takes new jobs and results. False once told to stop."""
        try:
            items = [self._inbox.get(timeout=0 if self._has_more_to_give else 0.1)]
        except queue.Empty:
            return True
        items += [self._inbox.get() for _ in range(self._inbox.qsize())]
        for item in items:
            if isinstance(item, Future):
                self._land(item)
            elif item and not self._closed:
                self._open.add(item)
                self._review(item)
        return None not in items

    def _submit(self) -> None:
        pace, pacing = self._pace(), self._pacing()
        room = min(self.pool.room(pace.seconds, pacing.seconds_left), pacing.most_out)
        enough = len(self._flying) + _MOST_AT_ONCE
        while len(self._flying) < min(room, enough) and (self._retries or self._ready):
            if self._retries:
                self._launch(self._retries.popleft())
            else:
                self._give_a_turn(self._ready.popleft(), pace)
        self._has_more_to_give = len(self._flying) == enough
        self.pool.flush()

    def _give_a_turn(self, ticket: Ticket, pace: Pace) -> None:
        if ticket.turns_owed >= 1 and self._ready:
            ticket.turns_owed -= 1
            self._ready.append(ticket)
            return
        ticket.is_queued, ticket.turns_owed = False, ticket.turns_owed % 1
        if work := self._next_work(ticket, pace) if ticket in self._open else None:
            ticket.is_queued = True
            self._ready.append(ticket)
            self._launch(_Flight(ticket, work, pace.seconds))

    def _next_work(self, ticket: Ticket, pace: Pace) -> Work | None:
        with self._failing_alone(ticket):
            if ticket.job.least_memory is not None:  # Smaller workers may have come since.
                ticket.job.fit_into(self.pool.memory)
            if work := ticket.job.next_work(pace):
                return work
            if ticket.job.finished:
                self._close(ticket, None)
        return None

    @contextmanager
    def _failing_alone(self, ticket: Ticket) -> Iterator[None]:
        """Has whatever a job raises fail that job. Trouble with the disk still ends them all."""
        try:
            yield
        except OSError:
            raise
        except Exception as error:
            self._close(ticket, worded(error))

    def _pacing(self) -> Pacing:
        return Pacing(max(1, self.pool.slots), self.stop_after, self.deadline - time.time())

    def _pace(self) -> Pace:
        jobs, ready, out = len(self._open), len(self._ready), len(self._flying)
        return self._pacing().pace(jobs=jobs, ready=ready, out=out, given=self._pieces_given)

    def _launch(self, flight: _Flight) -> None:
        work = flight.work
        flight.ticket.state_keys.update(filter(None, [work.state_key]))
        self._kept.update(filter(None, [work.state_key, *(each.key for each in work.data)]))
        future = self.pool.submit(work)
        self._flying[future] = flight
        self._pieces_given += 1
        future.add_done_callback(self._inbox.put)

    def _land(self, future: Future[Any]) -> None:
        flight = self._flying.pop(future)
        ticket, job = flight.ticket, flight.ticket.job
        if ticket not in self._open:
            return
        try:
            result, cpu_seconds = future.result()
        except (WorkFailed, BadInput) as error:
            self._store(job.accept_failure(error))
            self._close(ticket, str(error))
        except Exception as error:
            self.pool.recheck_workers()
            self.pool.check()
            attempt = flight.attempt + (not isinstance(error, OtherCode))
            if attempt > _ATTEMPTS:
                self._close(ticket, f"{type(error).__name__}: {error}")
            else:
                self._retries.append(replace(flight, attempt=attempt))
        else:
            job.cpu_seconds += cpu_seconds
            self.cpu_seconds += cpu_seconds
            with self._failing_alone(ticket):
                earlier, seconds = job.games_played, job.seconds
                self._store(job.accept(flight.work, result))
                self.games_played += job.games_played - earlier
                turns = (job.seconds - seconds) / flight.seconds
                ticket.turns_owed += turns - 1 if turns > _LONGEST_TURN else 0
                for warning in job.warnings:
                    self.warn(warning)
            if ticket in self._open:
                self._review(ticket)

    def _store(self, outputs: Iterable[Output]) -> None:
        for each in outputs:
            if isinstance(each, Records):
                self.writer.add(each.kind, each.table)
            elif isinstance(each, EncodedGames):
                self.writer.add_games(each)
            elif isinstance(each, Printed):
                self.writer.logs.add(each.entrant, each.text)
            else:
                self.writer.add_bundle(each.kind, each.config_id, each.version, each.tables)

    def _review(self, ticket: Ticket) -> None:
        with self._failing_alone(ticket):
            if self._closed or self.is_time_up or self._must_make_way(ticket.job):
                ticket.job.wind_down()
            if ticket.job.finished:
                self._close(ticket, None)
            elif not ticket.is_queued:
                ticket.is_queued = True
                self._ready.append(ticket)

    def _must_make_way(self, job: Job) -> bool:
        stop_after = self._stop_sooner.get(job.config_id, math.inf)
        return job.left is None and self._stops_passed >= stop_after

    def _close(self, ticket: Ticket, error: str | None) -> None:
        if ticket in self._open:
            self._open.remove(ticket)
            self._store(ticket.job.unstored())
        for key in ticket.state_keys:
            self._kept.discard(key)
            self.pool.release(key)
        if error:
            self.failures[ticket.job] = error
        if not self._closed:  # Else whoever waits would go on, as if the job had its budget.
            ticket.outcome.set_result(error)
