"""The flow that searches a strategy's parameters."""

from functools import partial
from pathlib import Path
from typing import Any

from prefect import flow
from prefect.task_runners import ThreadPoolTaskRunner

from parlour.base import RunCancelled
from parlour.flows.launching import SchedulerParameter, cancelled, keep_addresses_from
from parlour.flows.sweep import launched_by, work_through
from parlour.results import search_result
from parlour.tasks.sweeps import sweep_of_search
from parlour.tasks.tuning import Study


@flow(name="tune", task_runner=ThreadPoolTaskRunner(), persist_result=False)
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

    That is the strategy as it was given, unless other values are shown better on fresh deals.

    Args:
        game: The game's name.
        strategy: A built-in strategy's name, or FILE:name.
        keys: Those of `parlour tune`, such as {"strategy.reach": "0..12", "trials": 40}.
        workspace: Where results are kept. Else PARLOUR_WORKSPACE, else ./results.
        workers: Workers to start on this machine. Else one for each core.
        scheduler: An existing Dask cluster, in place of those.
        wait_for_workers: How long to wait for a worker or a lost scheduler, such as 2h.
    """
    try:
        with launched_by(None) as launcher:
            options = launcher.options(workspace, workers, scheduler, wait_for_workers)
            plan = launcher.plan(partial(sweep_of_search, game, strategy, keys), options)
            [study] = work_through(plan, options, launcher).goals_of(Study)
            return search_result(options.workspace, study).winner
    except RunCancelled as reason:
        return cancelled(reason)


keep_addresses_from(tune_strategy)
