"""The Prefect tasks. No work reaches a worker but for one of these that is running."""

from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Cancelled, Completed

from parlour.base import RunCancelled, WorkFailed
from parlour.flows.runtime import Batch, OpenRun

# The warehouse says what is done, so Prefect keeps no result.
_SETTINGS: dict[str, Any] = {
    "task_run_name": "{batch.name}",
    "cache_policy": NO_CACHE,
    "persist_result": False,
}


@task(name="simulate", **_SETTINGS)
def simulate_configurations(run: OpenRun, batch: Batch) -> State[Any]:
    """Plays configurations up to their budgets, in chunks on Dask."""
    return _complete(run, batch)


@task(name="solve", **_SETTINGS)
def solve_configurations(run: OpenRun, batch: Batch) -> State[Any]:
    """Solves configurations to their targets, in slices on Dask."""
    return _complete(run, batch)


@task(name="trial", **_SETTINGS)
def play_trial(run: OpenRun, batch: Batch) -> State[Any]:
    """Plays one set of values of a search, under each combination of its rules."""
    return _complete(run, batch)


TASK_FOR: dict[str, Any] = {"simulate": simulate_configurations, "solve": solve_configurations}


def _complete(run: OpenRun, batch: Batch) -> State[Any]:
    try:
        errors = run.coordinator.complete(batch.planned)
    except RunCancelled as reason:
        return Cancelled(message=str(reason))
    if errors:
        raise WorkFailed("\n".join(f"{job.label}: {error}" for job, error in errors.items()))
    return Completed()
