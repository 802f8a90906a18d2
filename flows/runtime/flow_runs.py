"""Opens and ends Parlour's run inside a Prefect flow run."""

import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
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
from parlour.flows.runtime.recording import Recording, recorded
from parlour.flows.runtime.report_process import refresh_report
from parlour.flows.runtime.schedule_orders import ScheduleOrders
from parlour.flows.runtime.schedule_turns import turn_on_schedule

SchedulerParameter = Annotated[
    Any, WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "null"}]})
]
"""An address, a Dask `Client` or a cluster object. The UI can give only the first."""


class OpenRun:
    """A run under way, as its tasks see it."""

    coordinator: Coordinator

    def __init__(self, recording: Recording, launcher: Launcher) -> None:
        self.recording, self.launcher = recording, launcher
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
    try:
        with ExitStack() as stack:
            stack.enter_context(_sigterm_put_off(launcher))
            stack.enter_context(followed_in_prefect(name, options.watcher, launcher.ask_to_stop))
            recording = stack.enter_context(recorded(options.workspace, name))
            recording.register(planned)
            run = OpenRun(recording, launcher)
            if not planned or not all(each.job.finished for each in planned):
                pool = stack.enter_context(dask_pool(options, launcher.cluster))
                run.coordinator = stack.enter_context(
                    coordinating(recording, pool, options.watcher, stop_after, launcher.stop)
                )
            yield run
    except RunCancelled:
        raise
    except Exception:
        refresh_report(options.workspace)
        raise


def publish_tables(run: OpenRun, detail: object = None) -> None:
    """Gives a run's tables to the report, the launcher and Prefect, and fails if any task did."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(refresh_report, run.recording.workspace)
        outcome = outcome_of(run.recording)
        tables = outcome.sheets
    run.launcher.take(outcome, detail)
    attach_tables(run.recording.record.run.sweep, tables)
    if outcome.error:
        raise WorkFailed(outcome.error)


def cancelled(reason: RunCancelled) -> str:
    """The state for a flow to return in place of its result. Prefect raises it to the caller."""
    return cast(str, Cancelled(message=str(reason)))


@contextmanager
def _sigterm_put_off(launcher: Launcher) -> Iterator[None]:
    """Has SIGTERM, by which a runner cancels, stop the run and reach Prefect once all is stored."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    signalled = threading.Event()

    def stop(_signal: int, _frame: object) -> None:
        signalled.set()
        threading.Thread(target=launcher.ask_to_stop, args=["Told to stop."]).start()

    theirs = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, theirs)
        if signalled.is_set():
            signal.raise_signal(signal.SIGTERM)
