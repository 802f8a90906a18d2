"""Opens and ends Parlour's run inside a Prefect flow run."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

from prefect import Flow
from prefect.runtime import flow_run
from prefect.settings import get_current_settings
from prefect.states import Cancelled
from pydantic import InstanceOf, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from parlour.base import BadInput, RunCancelled, without_secrets
from parlour.flows.execution import Run, RunOptions, open_run
from parlour.flows.execution.pools import open_dask_pool
from parlour.flows.launching.launchers import CallersSweep, Launcher
from parlour.flows.launching.prefect_reporting import attach_tables, followed_in_prefect
from parlour.flows.planning import Plan
from parlour.reports import refresh_report
from parlour.results import Outcome
from parlour.tasks.sweeps import without_addresses

SweepParameter = str | Path | dict[str, Any] | SkipJsonSchema[InstanceOf[CallersSweep]]
SchedulerParameter = Annotated[
    Any, WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "null"}]})
]
"""An address, a Dask `Client` or a cluster object. The UI can give only the first."""


@contextmanager
def open_run_on_dask(plan: Plan, options: RunOptions, launcher: Launcher) -> Iterator[Run]:
    """A run that Prefect's UI shows and can cancel."""
    watcher = options.watcher
    launcher.messenger.follow(plan)
    if ui_url := get_current_settings().ui_url:
        page = f"{ui_url.rstrip('/')}/runs/flow-run/{flow_run.id}"
        plan.prefect_url = without_secrets(page, keep_links=True)
    open_pool = partial(
        open_dask_pool, options.cluster, watcher.note, watcher.warn, launcher.cluster
    )
    try:
        with _UninterruptedExit() as stack:
            stack.enter_context(followed_in_prefect(plan.sweep.name, watcher, launcher.ask_to_stop))
            yield stack.enter_context(open_run(plan, watcher, open_pool, launcher.stop))
    except (BadInput, RunCancelled):
        raise
    except Exception:
        refresh_report(plan.workspace)
        raise


def publish_tables(run: Run, launcher: Launcher) -> Outcome:
    """Gives a run's tables to the report, the launcher and Prefect, and fails if any task did."""
    outcome = run.outcome()
    refresh_report(outcome.workspace)
    tables = outcome.sheets
    launcher.messenger.tell_of_outcome(outcome)
    launcher.take(outcome)
    attach_tables(run.plan.sweep.name, tables)
    outcome.raise_any_error()
    return outcome


def keep_addresses_from(flow: Flow[Any, Any]) -> Flow[Any, Any]:
    """Has Prefect record the parameters of a flow, and of its copies, without their secrets."""
    serialize, with_options = flow.serialize_parameters, flow.with_options
    vars(flow)["serialize_parameters"] = lambda given: without_addresses(serialize(given))
    vars(flow)["with_options"] = lambda **options: keep_addresses_from(with_options(**options))
    return flow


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
