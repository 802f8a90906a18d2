"""The flow that runs a sweep."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, cast

from prefect import flow
from prefect.futures import wait
from prefect.task_runners import ThreadPoolTaskRunner

from parlour.base import RunCancelled
from parlour.flows.execution import Batch
from parlour.flows.launching import CallersSweep, Launcher, SchedulerParameter, SweepParameter
from parlour.flows.launching import cancelled, keep_addresses_from, open_run_on_dask
from parlour.flows.launching import publish_tables
from parlour.flows.scheduling import ScheduleOrders, turn_on_schedule
from parlour.flows.tasks import submit
from parlour.tasks.sweeps import sweep_at


@flow(name="sweep", task_runner=ThreadPoolTaskRunner(), persist_result=False)
def run_sweep(
    sweep: SweepParameter,
    workspace: str | Path | None = None,
    workers: int | None = None,
    scheduler: SchedulerParameter = None,
    stop_after: str | None = None,
    wait_for_workers: str | None = None,
    cluster: str | Path | None = None,
) -> str:
    """Works out what a sweep asks for and is not yet stored, and gives the run's id.

    Args:
        sweep: A sweep file, a built-in sweep's name, or what such a file would hold.
        workspace: Where results are kept. Else PARLOUR_WORKSPACE, else ./results.
        workers: Workers to start on this machine. Else one for each core.
        scheduler: An existing Dask cluster, in place of those.
        stop_after: Ends the run cleanly after this long, such as 8h.
        wait_for_workers: How long to wait for a worker or a lost scheduler, such as 2h.
        cluster: A file that describes a Dask cluster to open for the run.
    """
    caller = sweep.caller if isinstance(sweep, CallersSweep) else None
    try:
        with launched_by(caller) as launcher:
            launcher.expect(sweep)
            options = launcher.options(workspace, workers, scheduler, wait_for_workers, cluster)
            plan = launcher.plan(partial(sweep_at, cast(Any, sweep), stop_after), options)
            with open_run_on_dask(plan, options, launcher) as run:
                tasks: dict[Batch, Any] = {}
                for batch in run.batches():
                    before = [tasks[each] for each in run.ended_before(batch)]
                    tasks[batch] = submit(run, batch, before)
                wait(list(tasks.values()))
            return publish_tables(run, launcher).run_id
    except RunCancelled as reason:
        return cancelled(reason)


keep_addresses_from(run_sweep)


@contextmanager
def launched_by(caller: Launcher | None) -> Iterator[Launcher]:
    """Gives this flow run's launcher, once it is the run's turn, and tells it of any error."""
    orders = None if caller else ScheduleOrders.in_environment()
    with turn_on_schedule(orders) if orders else nullcontext(caller or Launcher()) as launcher:
        try:
            yield launcher
        except BaseException as error:
            launcher.messenger.tell_of_error(error)
            if isinstance(error, Exception):
                launcher.fail(error)
            raise
