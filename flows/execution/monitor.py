"""Keeps the watcher and the run's record up to date with the dispatcher."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from parlour.flows.execution.dispatcher import Dispatcher
from parlour.flows.execution.progress import Progress, TimeLeft, Watcher, is_all_compiled
from parlour.flows.execution.progress import least_seconds_left, share_done
from parlour.flows.execution.recording import Recording
from parlour.flows.planning import Plan

_SHOW_EVERY = 0.5
_SAVE_EVERY = 3.0


class _Monitor:
    def __init__(
        self, plan: Plan, dispatcher: Dispatcher, recording: Recording, watcher: Watcher
    ) -> None:
        self._plan, self._dispatcher = plan, dispatcher
        self._recording, self._watcher = recording, watcher
        self._is_endless = plan.sweep.is_endless
        self._time_left, self._is_compiled = TimeLeft(), False

    def report(self) -> None:
        progress, run = self._progress(), self._recording.record.run
        run.games_played, run.games_per_second = progress.games, progress.games_per_second
        run.cpu_seconds = progress.cpu_seconds
        run.progress_pct = None if progress.share is None else 100 * progress.share
        self._recording.failures = dict(self._dispatcher.failures)
        run.failures = len(self._recording.failures)
        self._watcher.show(progress)

    def report_until(self, over: threading.Event) -> None:
        saved, pause = time.monotonic(), _SHOW_EVERY
        while not over.wait(pause):
            began = time.thread_time()
            self.report()
            # With very many jobs, reporting is held to a fiftieth of a core.
            pause = max(_SHOW_EVERY, 50 * (time.thread_time() - began))
            if time.monotonic() - saved > _SAVE_EVERY:
                saved = time.monotonic()
                with suppress(OSError):  # The dispatcher will meet the same trouble, and say so.
                    self._recording.record.save()

    def _progress(self) -> Progress:
        dispatcher, stop_after = self._dispatcher, self._plan.sweep.stop_after
        tickets, planned = list(dispatcher.tickets.values()), list(self._plan.planned)
        elapsed = max(1e-3, time.time() - dispatcher.began)
        jobs = [each.job for each in planned if each.job not in dispatcher.failures]
        expected = len(planned) + sum(each.jobs for each in self._plan.upcoming)
        share = left = None
        if not self._is_endless:
            share = share_done(jobs) * len(planned) / expected
            unfailed = (each for each in planned if each.job not in dispatcher.failures)
            self._is_compiled = self._is_compiled or is_all_compiled(unfailed)
            if self._is_compiled:
                left = self._time_left.seconds(share, sum(job.seconds for job in jobs), elapsed)
            if left is not None:
                left = max(left, least_seconds_left(jobs))
        if stop_after:
            share = min(1.0, max(share or 0.0, elapsed / stop_after))
            left = min(math.inf if left is None else left, max(0.0, stop_after - elapsed))
        unsolved = (ticket.job.nash_conv for ticket in tickets if not ticket.outcome.done())
        compiling = [each.job for each in planned if each.request.task == "compile"]
        compiled = sum(job.finished or job in dispatcher.failures for job in compiling)
        return Progress(
            finished=sum(ticket.outcome.done() for ticket in tickets),
            configurations=expected,
            games=dispatcher.games_played,
            seconds=elapsed,
            cpu_seconds=dispatcher.cpu_seconds,
            share=share,
            seconds_left=left,
            nash_conv=max(filter(None, unsolved), default=None),
            compiled=(compiled, len(compiling)),
        )


@contextmanager
def monitored(
    plan: Plan, dispatcher: Dispatcher, recording: Recording, watcher: Watcher
) -> Iterator[None]:
    monitor, over = _Monitor(plan, dispatcher, recording, watcher), threading.Event()
    reporter = threading.Thread(target=monitor.report_until, args=[over], daemon=True)
    reporter.start()
    try:
        yield
    finally:
        over.set()
        reporter.join()
        monitor.report()
        watcher.show(None)
