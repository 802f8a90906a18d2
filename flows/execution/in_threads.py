"""Runs a sweep in this process's threads, with no server to wait for."""

from functools import partial

from parlour.flows.execution.options import RunOptions
from parlour.flows.execution.pools import threads
from parlour.flows.execution.preparing import refuse_too_large
from parlour.flows.execution.run import open_run
from parlour.flows.planning import Plan
from parlour.results import Outcome
from parlour.tasks.sweeps import Sweep


def run_in_threads(sweep: Sweep, options: RunOptions) -> Outcome:
    return run_plan_in_threads(Plan(sweep, options.workspace), options)


def run_plan_in_threads(plan: Plan, options: RunOptions) -> Outcome:
    refuse_too_large(plan, options.cluster, on_dask=False)
    with open_run(plan, options.watcher, partial(threads, options.cluster.workers)) as run:
        for batch in run.batches():
            run.start(batch)
    return run.outcome()
