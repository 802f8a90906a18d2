"""Opens and ends Parlour's run inside a Prefect flow run."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import copy_context
from typing import Annotated, Any, cast

from prefect.states import Cancelled
from pydantic import WithJsonSchema

from parlour.base import RunCancelled, WorkFailed
from parlour.flows.runtime.coordinator import Coordinator, coordinating
from parlour.flows.runtime.dask_pool import dask_pool
from parlour.flows.runtime.launchers import CALLER, Launcher
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.outcome import outcome_of
from parlour.flows.runtime.planning import Planned
from parlour.flows.runtime.prefect_reporting import attach_tables, followed_in_prefect
from parlour.flows.runtime.progress import Watcher
from parlour.flows.runtime.recording import Recording, recorded
from parlour.flows.runtime.report_process import refresh_report
from parlour.flows.runtime.schedule_orders import ScheduleOrders
from parlour.flows.runtime.schedule_turns import turn_on_schedule
from parlour.tasks.sweeps import Tournament

SchedulerParameter = Annotated[
    Any, WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "null"}]})
]
"""An address, a Dask `Client` or a cluster object. The UI can give only the first."""


class OpenRun:
    """A run under way, as its tasks see it."""

    coordinator: Coordinator

    def __init__(self, recording: Recording, launcher: Launcher, watcher: Watcher) -> None:
        self.recording, self.launcher, self.watcher = recording, launcher, watcher
        self.id = recording.record.run.run_id


@contextmanager
def current_launcher() -> Iterator[Launcher]:
    """Finds who has launched this flow run, waits for its turn, and tells of any error."""
    caller, orders = CALLER.get(), ScheduleOrders.in_environment()
    turn = turn_on_schedule(orders) if orders and not caller else nullcontext(caller or Launcher())
    with turn as launcher:
        try:
            yield launcher
        except Exception as error:
            launcher.fail(error)
            raise


@contextmanager
def open_run(
    name: str,
    launcher: Launcher,
    options: RunOptions,
    planned: Sequence[Planned] = (),
    stop_after: float | None = None,
) -> Iterator[OpenRun]:
    """Records a run, with a cluster for its tasks unless all that it plans is stored already."""
    has_work = not planned or not all(each.job.finished for each in planned)
    try:
        with _UninterruptedExit() as stack:
            stack.enter_context(followed_in_prefect(name, options.watcher, launcher.ask_to_stop))
            recording = stack.enter_context(recorded(options.workspace, name))
            recording.register(planned)
            run = OpenRun(recording, launcher, options.watcher)
            if has_work:
                pool = stack.enter_context(dask_pool(options, launcher.cluster))
                run.coordinator = stack.enter_context(
                    coordinating(recording, pool, options.watcher, stop_after, launcher.stop)
                )
            yield run
            failures = run.coordinator.dispatcher.failures if has_work else {}
            unfinished = (p for p in recording.planned if not p.job.finished)
            if any(not (p.job in failures or (p.needs and failures)) for p in unfinished):
                raise WorkFailed("a Prefect task ended before its work did. Run again to go on.")
    except RunCancelled:
        raise
    except Exception:
        refresh_report(options.workspace)
        raise


def publish_tables(
    run: OpenRun, detail: object = None, tournaments: Sequence[Tournament] = ()
) -> None:
    """Gives a run's tables to the report, the launcher and Prefect, and fails if any task did."""
    outcome = outcome_of(run.recording, run.watcher, tournaments)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(refresh_report, run.recording.workspace)
        tables = outcome.sheets
    run.launcher.take(outcome, detail)
    attach_tables(run.recording.record.run.sweep, tables)
    if outcome.error:
        raise WorkFailed(outcome.error)


def cancelled(reason: RunCancelled) -> str:
    """The state for a flow to return in place of its result. Prefect raises it to the caller."""
    return cast(str, Cancelled(message=str(reason)))


class _UninterruptedExit(ExitStack):
    """Unwinds in a thread, so that a runner's signal to cancel waits until all is stored."""

    def __exit__(self, *details: Any) -> bool:
        interruption = None
        with ThreadPoolExecutor(1) as thread:
            unwinding = thread.submit(copy_context().run, super().__exit__, *details)
            while not unwinding.done():
                try:
                    wait([unwinding], 1)
                except BaseException as signalled:
                    interruption = signalled
        if interruption:
            raise interruption
        return bool(unwinding.result())
