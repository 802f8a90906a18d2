"""The Prefect task. No work reaches a worker but for one that is running."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from prefect import allow_failure, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Cancelled, Completed

from parlour.base import RunCancelled, WorkFailed
from parlour.flows.execution import Batch, Run


def submit(run: Run, batch: Batch, after: Sequence[Any]) -> Any:
    """Gives the task's future. The work of those `after` has ended: they are for the UI's graph."""
    future = _task_named(batch.task).submit(run, batch, wait_for=list(map(allow_failure, after)))
    future.add_done_callback(lambda _: run.fail_unless_started(batch))
    return future


# The warehouse says what is done, so Prefect keeps no result.
@task(task_run_name="{batch.name}", cache_policy=NO_CACHE, persist_result=False)
def complete_batch(run: Run, batch: Batch) -> State[Any]:
    """Takes a batch's jobs to their budgets, in pieces on Dask."""
    try:
        errors = [outcome.result() for outcome in run.start(batch)]
    except RunCancelled as reason:
        return Cancelled(message=str(reason))
    failed = zip(batch.planned, errors, strict=True)
    if lines := [f"{planned.job.label}: {error}" for planned, error in failed if error]:
        raise WorkFailed("\n".join(lines))
    return Completed()


@cache
def _task_named(name: str) -> Any:
    return complete_batch.with_options(name=name)
