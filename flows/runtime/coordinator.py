"""Sees jobs through on a pool, and keeps the watcher and the run's record up to date."""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress

from parlour.base import RunCancelled, WorkFailed
from parlour.flows.runtime.dispatcher import Dispatcher
from parlour.flows.runtime.planning import Planned, is_all_compiled
from parlour.flows.runtime.pool import Pool
from parlour.flows.runtime.progress import Progress, TimeLeft, Watcher, share_done
from parlour.flows.runtime.recording import Recording
from parlour.tasks import Job
from parlour.warehouse.files import Writer

_SHOW_EVERY = 0.5
_SAVE_EVERY = 3.0


class Coordinator:
    def __init__(
        self, recording: Recording, pool: Pool, watcher: Watcher, stop_after: float | None
    ) -> None:
        self.recording, self.watcher, self.stop_after = recording, watcher, stop_after
        self.is_endless = any(each.request.budget.is_endless for each in recording.planned)
        self.dispatcher = Dispatcher(pool, Writer(recording.workspace), watcher.warn, stop_after)
        self.expected = sum(not each.job.finished for each in recording.planned)
        """How many jobs there will be in all, for the progress shown."""
        self._time_left, self._is_compiled = TimeLeft(), False

    def complete(self, planned: Sequence[Planned]) -> dict[Job, str]:
        """Starts jobs, waits for them, and gives the errors of any that fail.

        Any solves that they wait for must have ended.
        """
        jobs = [each.job for each in self.recording.with_policies_seated(planned)]
        outcomes = zip(jobs, self.dispatcher.admit(jobs), strict=True)
        return {job: error for job, outcome in outcomes if (error := outcome.result())}

    def progress(self) -> Progress:
        tickets = list(self.dispatcher.tickets.values())
        elapsed = max(1e-3, time.time() - self.dispatcher.began)
        jobs = [ticket.job for ticket in tickets]
        expected = max(len(jobs), self.expected)
        share = left = None
        if not self.is_endless:
            share = share_done(jobs) * len(jobs) / max(1, expected)
            failures = self.dispatcher.failures
            unfailed = (each for each in self.recording.planned if each.job not in failures)
            self._is_compiled = self._is_compiled or is_all_compiled(unfailed)
            if self._is_compiled:
                left = self._time_left.seconds(share, sum(job.seconds for job in jobs), elapsed)
        if self.stop_after:
            share = min(1.0, max(share or 0.0, elapsed / self.stop_after))
            left = min(math.inf if left is None else left, max(0.0, self.stop_after - elapsed))
        unsolved = (ticket.job.nash_conv for ticket in tickets if not ticket.outcome.done())
        return Progress(
            finished=sum(ticket.outcome.done() for ticket in tickets),
            configurations=expected,
            games=self.dispatcher.games_played,
            games_per_second=self.dispatcher.games_played / elapsed,
            share=share,
            seconds_left=left,
            nash_conv=max(filter(None, unsolved), default=None),
        )

    def report(self) -> None:
        progress, run = self.progress(), self.recording.record.run
        run.games_played, run.games_per_second = progress.games, progress.games_per_second
        run.progress_pct = None if progress.share is None else 100 * progress.share
        self.recording.failures = dict(self.dispatcher.failures)
        run.failures = len(self.recording.failures)
        if progress.configurations:
            self.watcher.show(progress)


@contextmanager
def coordinating(
    recording: Recording,
    pool: Pool,
    watcher: Watcher,
    stop_after: float | None = None,
    stop: Future[str] | None = None,
) -> Iterator[Coordinator]:
    """Runs the dispatcher. Once `stop` is given a reason, that is raised as `RunCancelled`."""
    coordinator = Coordinator(recording, pool, watcher, stop_after)
    dispatcher, over = coordinator.dispatcher, threading.Event()

    def keep_reporting() -> None:
        saved, pause = time.monotonic(), _SHOW_EVERY
        while not over.wait(pause):
            began = time.thread_time()
            coordinator.report()
            # With very many jobs, reporting is held to a fiftieth of a core.
            pause = max(_SHOW_EVERY, 50 * (time.thread_time() - began))
            if time.monotonic() - saved > _SAVE_EVERY:
                saved = time.monotonic()
                with suppress(OSError):  # The dispatcher will meet the same trouble, and say so.
                    recording.record.save()

    reporter = threading.Thread(target=keep_reporting, name="reporter", daemon=True)
    dispatcher.start()
    reporter.start()
    if stop:
        stop.add_done_callback(lambda _: dispatcher.tell_to_stop())
    try:
        yield coordinator
    except WorkFailed:
        if not (dispatcher.trouble or (stop and stop.done())):  # Else these are its cause.
            raise
    finally:
        dispatcher.tell_to_stop()
        dispatcher.join()
        over.set()
        reporter.join()
        coordinator.report()
        watcher.show(None)
    if dispatcher.trouble:
        raise dispatcher.trouble
    if stop and stop.done():
        raise RunCancelled(stop.result())
    short = sum(bool(job.left) for job in dispatcher.tickets if job not in dispatcher.failures)
    if stop_after and short:
        watcher.note(f"Time ran out with {short:,} short of their budgets. Run again to go on.")
