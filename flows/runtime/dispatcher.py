"""The loop that feeds jobs' work to a pool, in turn, and hands on what comes back."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from parlour.base import BadInput, WorkFailed
from parlour.flows.runtime.pool import Pool
from parlour.tasks import Bundle, Job, OtherCode, Pace, Records, Work
from parlour.warehouse.files import Writer

_ATTEMPTS = 3
_CHECK_EVERY = 2.0
CHUNKS_A_SECOND = 25
"""On a cluster with more slots than this, chunks get longer, and the coordinator keeps up."""


class Stopped(Exception):
    """The run ended before this job did."""


@dataclass(eq=False)
class Ticket:
    job: Job
    outcome: Future[str | None] = field(default_factory=Future)
    """None once the job is finished, or its error once it has failed."""
    is_queued: bool = False


@dataclass(frozen=True)
class _Flight:
    ticket: Ticket
    work: Work
    attempt: int = 1


class Dispatcher(threading.Thread):
    """Runs in a thread of its own, where Ctrl-C cannot land in the middle of a write."""

    def __init__(
        self, pool: Pool, writer: Writer, warn: Callable[[str], None], stop_after: float | None
    ) -> None:
        super().__init__(name="dispatcher", daemon=True)
        self.pool, self.writer, self.warn = pool, writer, warn
        self.stop_after = stop_after or math.inf
        self.began = math.inf
        """When the first job came, by the wall clock, which goes on while a laptop sleeps."""
        self.tickets: dict[Job, Ticket] = {}
        self.failures: dict[Job, str] = {}
        self.games_played = 0
        self.trouble: BaseException | None = None
        """What ended the loop, if it was not told to end."""
        self._admitting = threading.Lock()
        self._closed = False
        self._inbox: queue.SimpleQueue[Ticket | Future[Any] | None] = queue.SimpleQueue()
        self._ready: deque[Ticket] = deque()
        self._open: set[Ticket] = set()
        self._flying: dict[Future[Any], _Flight] = {}
        self._retries: deque[_Flight] = deque()
        self._time_is_up = False

    @property
    def deadline(self) -> float:
        return self.began + self.stop_after

    def admit(self, jobs: Iterable[Job]) -> list[Future[str | None]]:
        """Starts those of the jobs that have not been started. Any thread may call this."""
        with self._admitting:
            outcomes = []
            for job in jobs:
                if job not in self.tickets:
                    if self._closed:
                        raise Stopped
                    self.began = min(self.began, time.time())
                    self.tickets[job] = Ticket(job)
                    self._inbox.put(self.tickets[job])
                outcomes.append(self.tickets[job].outcome)
            return outcomes

    def stop(self) -> None:
        """Stores what has come back, and abandons the rest."""
        self._inbox.put(None)
        self.join()

    def run(self) -> None:
        try:
            try:
                self._loop()
            finally:
                for future in list(self._flying):
                    future.cancel()
                self.writer.flush()
        except BaseException as error:
            self.trouble = error
        with self._admitting:
            self._closed = True
        for ticket in self.tickets.values():
            if not ticket.outcome.done():
                ticket.outcome.set_exception(Stopped())

    def _loop(self) -> None:
        next_check = 0.0
        while self._take_inbox():
            if time.monotonic() > next_check:
                self.pool.check()
                next_check = time.monotonic() + _CHECK_EVERY
            if time.time() > self.deadline and not self._time_is_up:
                self._time_is_up = True
                for ticket in list(self._open):
                    self._review(ticket)
            self._submit()
            if self.writer.is_due:
                self.writer.flush()

    def _take_inbox(self) -> bool:
        """False once told to stop."""
        try:
            items = [self._inbox.get(timeout=0.2)]
        except queue.Empty:
            return True
        items += [self._inbox.get() for _ in range(self._inbox.qsize())]
        for item in items:
            if isinstance(item, Ticket):
                self._open.add(item)
                self._review(item)
            elif item is not None:
                self._land(item)
        return None not in items

    def _submit(self) -> None:
        pace = self._pace()
        # Two for each slot: one running, and one at hand for when that is done.
        while pace.slots and len(self._flying) < 2 * pace.slots + 2:
            if self._retries:
                self._launch(self._retries.popleft())
                continue
            if not self._ready:
                return
            ticket = self._ready.popleft()
            work = ticket.job.next_work(pace) if ticket in self._open else None
            ticket.is_queued = work is not None
            if work:
                self._ready.append(ticket)
                self._launch(_Flight(ticket, work))
            elif ticket in self._open and ticket.job.finished:
                self._close(ticket, None)

    def _pace(self) -> Pace:
        slots = self.pool.slots
        # Against a deadline, every job should get a few more turns before it.
        turn = (self.deadline - time.time()) * max(slots, 1) / (4 * len(self._open) + 4)
        return Pace(seconds=max(0.01, min(max(1, slots / CHUNKS_A_SECOND), turn)), slots=slots)

    def _launch(self, flight: _Flight) -> None:
        future = self.pool.submit(flight.work)
        self._flying[future] = flight
        future.add_done_callback(self._inbox.put)

    def _land(self, future: Future[Any]) -> None:
        flight = self._flying.pop(future)
        ticket, job = flight.ticket, flight.ticket.job
        if ticket not in self._open:
            return
        try:
            result = future.result()
        except (WorkFailed, BadInput) as error:
            self._close(ticket, str(error))
        except Exception as error:
            self.pool.check()
            attempt = flight.attempt + (not isinstance(error, OtherCode))
            if attempt > _ATTEMPTS:
                self._close(ticket, f"{type(error).__name__}: {error}")
            else:
                self._retries.append(_Flight(ticket, flight.work, attempt))
        else:
            earlier = job.games_played
            for output in job.accept(flight.work, result):
                self._store(output)
            self.games_played += job.games_played - earlier
            for warning in job.warnings:
                self.warn(warning)
            self._review(ticket)

    def _store(self, output: Records | Bundle) -> None:
        if isinstance(output, Records):
            self.writer.add(output.kind, output.table)
        else:
            self.writer.add_bundle(output.kind, output.config_id, output.version, output.tables)

    def _review(self, ticket: Ticket) -> None:
        if self._time_is_up:
            ticket.job.wind_down()
        if ticket.job.finished:
            self._close(ticket, None)
        elif not ticket.is_queued:
            ticket.is_queued = True
            self._ready.append(ticket)

    def _close(self, ticket: Ticket, error: str | None) -> None:
        self._open.discard(ticket)
        if error:
            self.failures[ticket.job] = error
        ticket.outcome.set_result(error)
