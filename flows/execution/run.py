"""A run under way: it gives out its work as that becomes ready, until every goal has ended.

Running in threads and running under Prefect on Dask differ only in the pool, and in who starts a
batch.
"""

import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial

from parlour.base import RunCancelled, WorkFailed, counted
from parlour.flows.execution.batches import Batch, batches_of
from parlour.flows.execution.dispatcher import Dispatcher
from parlour.flows.execution.monitor import monitored
from parlour.flows.execution.pools import Pool
from parlour.flows.execution.preparing import announce
from parlour.flows.execution.progress import Watcher
from parlour.flows.execution.recording import Recording, recorded
from parlour.flows.planning import Plan, Planned, stops_for_awaited
from parlour.games.contract import simulation_of
from parlour.results import Outcome, far_from_exact, read_results
from parlour.tasks import Job
from parlour.warehouse.files import Writer


class Run:
    dispatcher: Dispatcher
    """Only a run that has work to do has one."""

    def __init__(self, plan: Plan, recording: Recording, watcher: Watcher) -> None:
        self.plan, self._recording, self._watcher = plan, recording, watcher
        self._news: queue.SimpleQueue[tuple[Planned, Future[str | None]]] = queue.SimpleQueue()
        self._unended: dict[Batch, int] = {}
        """The batches that have been given out and have jobs left, with how many."""
        self._batch_of: dict[Job, Batch] = {}

    def batches(self) -> Iterator[Batch]:
        """Gives each batch once all that it needs has ended. Each is to be started."""
        ready = self.plan.first
        while True:
            self._record_steps()
            for batch in batches_of(ready, len(self._unended)) if ready else ():
                self._unended[batch] = len(batch.planned)
                self._batch_of |= {each.job: batch for each in batch.planned}
                yield batch
            if self.plan.is_over:
                return
            ended = self._wait_for_jobs()
            self.plan.context.is_time_up = self.dispatcher.is_time_up
            ready = self.plan.after(ended)

    def start(self, batch: Batch) -> list[Future[str | None]]:
        """Gives the jobs' outcomes: None, or an error. Any thread may call this."""
        outcomes = self.dispatcher.admit(each.job for each in batch.planned)
        batch.is_started = True
        for planned, outcome in zip(batch.planned, outcomes, strict=True):
            outcome.add_done_callback(partial(self._tell_of, planned))
        return outcomes

    def fail_unless_started(self, batch: Batch) -> None:
        """For when whoever was to start a batch has ended."""
        if not batch.is_started:
            outcome: Future[str | None] = Future()
            outcome.set_exception(
                WorkFailed("a Prefect task ended before its work did. Run again to go on.")
            )
            self._tell_of(batch.planned[0], outcome)

    def ended_before(self, batch: Batch) -> list[Batch]:
        """The batches that this one has waited for, of those that have ended whole."""
        earlier = (self._batch_of.get(job) for each in batch.planned for job in each.after)
        return [each for each in dict.fromkeys(earlier) if each and each not in self._unended]

    def outcome(self) -> Outcome:
        """Once the run is closed. It warns of figures that cannot be right."""
        plan, entries = self.plan, list(self.plan.entries)
        played = (each.configuration for each in entries if each.configuration.kind == "simulate")
        if exact := [each.config_id for each in played if simulation_of(each.game).has_exact]:
            check = partial(far_from_exact, config_ids=exact)
            for warning in read_results(plan.workspace, check):
                self._watcher.warn(warning)
        listed = [each.configuration for each in entries if each.is_listed]
        error = self._recording.error
        return Outcome(plan.workspace, plan.context.run_id, listed, plan.sweep.goals, error)

    def _tell_of(self, planned: Planned, outcome: Future[str | None]) -> None:
        self._news.put((planned, outcome))

    def _wait_for_jobs(self) -> dict[Planned, str | None]:
        news = [self._news.get()]
        news += [self._news.get() for _ in range(self._news.qsize())]
        for batch in (self._batch_of[planned.job] for planned, _ in news):
            self._unended[batch] -= 1
            if not self._unended[batch]:
                del self._unended[batch]
        return {planned: outcome.result() for planned, outcome in news}

    def _record_steps(self) -> None:
        """Stores and says what the latest steps have left for it."""
        self._recording.catch_up()
        context = self.plan.context
        while context.warnings:
            self._watcher.warn(context.warnings.pop(0))
        while context.notes:
            self._watcher.note(context.notes.pop(0))


@contextmanager
def open_run(
    plan: Plan,
    watcher: Watcher,
    open_pool: Callable[[], AbstractContextManager[Pool]],
    stop: Future[str] | None = None,
) -> Iterator[Run]:
    """Records a run, with a pool unless all is stored. A reason given to `stop` cancels it."""
    plan.workspace.create()
    announce(plan, watcher)
    with ExitStack() as stack:
        recording = stack.enter_context(recorded(plan))
        run = Run(plan, recording, watcher)
        if plan.first:
            pool, writer = stack.enter_context(open_pool()), Writer(plan.workspace)
            plan.stored.flush = writer.flush
            stops = plan.sweep.stop_after, stops_for_awaited(plan)
            run.dispatcher = Dispatcher(pool, writer, watcher.warn, *stops)
            stack.callback(_mention_logs, writer, watcher)
            stack.enter_context(monitored(plan, run.dispatcher, recording, watcher))
            stack.enter_context(_dispatching(run.dispatcher, stop or Future()))
        yield run
    if shortfall := recording.record.run.shortfall_in_words:
        watcher.note(shortfall)


def _mention_logs(writer: Writer, watcher: Watcher) -> None:
    if count := len(writer.logs.lengths):
        watcher.note(f"Wrote the log of {counted(count, 'entrant')} to {writer.logs.folder}.")


@contextmanager
def _dispatching(dispatcher: Dispatcher, stop: Future[str]) -> Iterator[None]:
    dispatcher.start()
    stop.add_done_callback(lambda _: dispatcher.tell_to_stop())
    try:
        yield
    except WorkFailed:
        if not (dispatcher.trouble or stop.done()):  # Else these are its cause.
            raise
    finally:
        dispatcher.tell_to_stop()
        dispatcher.join()
    if dispatcher.trouble:
        raise dispatcher.trouble
    if stop.done():
        raise RunCancelled(stop.result())
