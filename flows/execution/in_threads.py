"""Runs a sweep in this process's threads, with no server to wait for."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial

from parlour.base import tell
from parlour.flows.execution.options import RunOptions, run_options
from parlour.flows.execution.pools import cores, threads
from parlour.flows.execution.preparing import refuse_too_large
from parlour.flows.execution.run import open_run
from parlour.flows.planning import Plan
from parlour.games.compiler import compiling_ahead
from parlour.results import Outcome
from parlour.tasks.simulation import compile_engine
from parlour.tasks.sweeps import Sweep


def run_in_threads(sweep: Sweep, options: RunOptions) -> Outcome:
    return _run_plan(Plan(sweep, options.workspace), options)


def run_first(plan: Plan, why: str) -> str | None:
    """Runs the solves or trainings that somebody is waiting for, and gives any error."""
    tell(f"{why} into {plan.workspace.root} ...")
    return _run_plan(plan, run_options(plan.workspace.root)).error


def _run_plan(plan: Plan, options: RunOptions) -> Outcome:
    refuse_too_large(plan, options.cluster, on_dask=False)
    pool = partial(threads, options.cluster.workers)
    with _engine_compiled_ahead(plan, options), open_run(plan, options.watcher, pool) as run:
        for batch in run.batches():
            run.start(batch)
    return run.outcome()


def _engine_compiled_ahead(plan: Plan, options: RunOptions) -> AbstractContextManager[None]:
    """Has a second core compile the engine, while this process compiles the strategies."""
    wanted = (each.request.configuration for each in plan.first)
    first = next((each for each in wanted if each.kind == "simulate" and not each.plugins), None)
    if first and (options.cluster.workers or cores()) > 1:
        return compiling_ahead(partial(compile_engine, first), in_any_thread=True)
    return nullcontext()
