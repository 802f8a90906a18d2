"""The flow that searches a strategy's parameters."""

from pathlib import Path
from typing import Any

from prefect import flow
from prefect.futures import wait
from prefect.task_runners import ThreadPoolTaskRunner

from parlour.base import RunCancelled
from parlour.flows.runtime import (
    MOST_TASKS,
    SchedulerParameter,
    Study,
    batches_of,
    cancelled,
    current_launcher,
    open_run,
    publish_tables,
)
from parlour.flows.tasks import play_trial, simulate_configurations, solve_configurations
from parlour.tasks.tuning import Search


@flow(name="tune", task_runner=ThreadPoolTaskRunner(max_workers=MOST_TASKS), persist_result=False)
def tune_strategy(
    game: str,
    strategy: str,
    keys: dict[str, Any],
    workspace: str | Path | None = None,
    workers: int | None = None,
    scheduler: SchedulerParameter = None,
    wait_for_workers: str | None = None,
) -> str:
    """Searches a strategy's parameters, and gives the winner as `strategy=` takes it.

    Args:
        game: The game's name.
        strategy: A built-in strategy's name, or FILE:name.
        keys: Those of `parlour tune`, such as {"strategy.reach": "0..12", "trials": 40}.
        workspace: Where results are kept. Else PARLOUR_WORKSPACE, else ./results.
        workers: Workers to start on this machine. Else one for each core.
        scheduler: An existing Dask cluster, in place of those.
        wait_for_workers: How long the cluster may have no able worker. Else 60s.
    """
    try:
        with current_launcher() as launcher:
            options = launcher.options(workspace, workers, scheduler, wait_for_workers)
            study = Study(Search(game, strategy, keys), options)
            with open_run(study.name, launcher, options) as run:
                solves = batches_of(study.plan_solves(run))
                wait([solve_configurations.submit(run, batch) for batch in solves])
                study.resume()
                while trials := study.next_round(run):
                    wait([play_trial.submit(run, trial) for trial in trials])
                    study.store_round(run)
                final = batches_of(study.plan_final(run))
                wait([simulate_configurations.submit(run, batch) for batch in final])
            publish_tables(run, study.result)
            return study.result.winner
    except RunCancelled as reason:
        return cancelled(reason)
