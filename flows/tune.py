"""The flow that searches a strategy's parameters."""

from pathlib import Path
from typing import Any

from prefect import flow
from prefect.task_runners import ThreadPoolTaskRunner

from parlour.base import RunCancelled
from parlour.flows.launching import SchedulerParameter, call_flow, cancelled, keep_addresses_from
from parlour.flows.sweep import launched_by, run_sweep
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
    cluster: str | Path | None = None,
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
        cluster: A file that describes a Dask cluster to open for the run.
    """
    try:
        with launched_by(None) as launcher:
            options = launcher.options(workspace, workers, scheduler, wait_for_workers, cluster)
            sweep = sweep_of_search(game, strategy, keys)
        # As a part of this flow run, and no subflow, so that cancelling this one stops the play.
        outcome = call_flow(lambda: run_sweep.fn, sweep, options)
    except RunCancelled as reason:
        return cancelled(reason)
    outcome.raise_any_error()
    return search_result(options.workspace, outcome.goals_of(Study)[0]).winner


keep_addresses_from(tune_strategy)
