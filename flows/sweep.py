"""The flow that runs a sweep."""

from pathlib import Path
from typing import Any

from prefect import flow
from prefect.futures import wait
from prefect.task_runners import ThreadPoolTaskRunner

from parlour.base import RunCancelled
from parlour.flows.runtime import (
    MOST_TASKS,
    Batch,
    SchedulerParameter,
    batches_of,
    cancelled,
    current_launcher,
    open_run,
    plan_sweep,
    publish_tables,
)
from parlour.flows.tasks import TASK_FOR


@flow(name="sweep", task_runner=ThreadPoolTaskRunner(max_workers=MOST_TASKS), persist_result=False)
def run_sweep(
    sweep: str | Path | dict[str, Any],
    workspace: str | Path | None = None,
    workers: int | None = None,
    scheduler: SchedulerParameter = None,
    stop_after: str | None = None,
    wait_for_workers: str | None = None,
) -> str:
    """Plays and solves what a sweep asks for and is not yet stored, and gives the run's id.

    Args:
        sweep: A sweep file, a built-in sweep's name, or what such a file would hold.
        workspace: Where results are kept. Else PARLOUR_WORKSPACE, else ./results.
        workers: Workers to start on this machine. Else one for each core.
        scheduler: An existing Dask cluster, in place of those.
        stop_after: Ends the run cleanly after this long, such as 8h.
        wait_for_workers: How long the cluster may have no able worker. Else 60s.
    """
    try:
        with current_launcher() as launcher:
            options = launcher.options(workspace, workers, scheduler, wait_for_workers)
            wanted = launcher.sweep(sweep, stop_after)
            planned = plan_sweep(wanted, options)
            with open_run(wanted.name, launcher, options, planned, wanted.stop_after) as run:
                tasks: dict[Batch, Any] = {}
                for batch in batches_of(planned):
                    tasks[batch] = TASK_FOR[batch.kind].submit(
                        run, batch, wait_for=batch.needs(tasks)
                    )
                wait(list(tasks.values()))
            publish_tables(run, tournaments=wanted.tournaments)
            return run.id
    except RunCancelled as reason:
        return cancelled(reason)
