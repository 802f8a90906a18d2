"""Makes jobs of solves, from what is stored of them, and refuses those that cannot fit."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial

import pyarrow as pa

from parlour.flows.runtime.dask_client import connected
from parlour.flows.runtime.dask_workers import least_memory
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.quota import cores, local_workers, memory_here, usable_share
from parlour.tasks import Configuration, Job, WorkerMemory
from parlour.tasks.cfr import Problem, SolveBudget, SolveJob, Stored, is_small, refuse_if_too_large
from parlour.tasks.growing import GrowingJob
from parlour.tasks.logit import LogitJob
from parlour.tasks.sweeps import Request
from parlour.warehouse import CHECKPOINTS, SOLUTIONS, Workspace
from parlour.warehouse.files import StoredBundle, latest_bundles, read_bundle

JOB_FOR: Mapping[str, Callable[..., Job]] = {"growing": GrowingJob, "logit": LogitJob}
"""The algorithms that need no full tree."""


def solve_jobs(requests: Sequence[Request], workspace: Workspace) -> dict[str, Job]:
    """A job for each solve, by `config_id`. Hold the workspace's lock."""
    wanted = _solves(requests)
    solutions = latest_bundles(workspace, SOLUTIONS, {each.config_id for each in wanted})
    jobs: dict[str, Job] = {}
    for configuration, budget in wanted.items():
        config_id = configuration.config_id
        stored = _stored(workspace, solutions[config_id]) if config_id in solutions else None
        read = partial(_checkpoint, workspace, config_id)
        problem = Problem.of(configuration)
        kind = JOB_FOR.get(problem.chosen_algorithm, SolveJob)
        jobs[config_id] = kind(problem, configuration.label, budget, stored, read)
    return jobs


def target_rows(requests: Sequence[Request]) -> list[dict[str, object]]:
    """What a run asks of its solves, by which `converged` is judged even if it adds nothing."""
    now = datetime.now(UTC)
    return [
        {"config_id": configuration.config_id, "asked_at": now}
        | {"target": budget.target, "gain_target": budget.gain_target}
        for configuration, budget in _solves(requests).items()
    ]


def refuse_too_large(
    requests: Sequence[Request], options: RunOptions, *, on_dask: bool = True
) -> None:
    """Raises `BadInput` for the first solve that a worker has not the memory for."""
    problems = {f"{each.game} {each.label}": Problem.of(each) for each in _solves(requests)}
    full = {name: p for name, p in problems.items() if p.chosen_algorithm not in JOB_FOR}
    large = {name: problem for name, problem in full.items() if not is_small(problem.size)}
    if not large:
        return
    memory: WorkerMemory | None
    if not on_dask:
        memory = WorkerMemory(memory_here() // (options.workers or cores()))
    elif options.scheduler is None:
        memory = WorkerMemory(memory_here() // local_workers(options.workers), usable_share())
    else:
        with connected(options.scheduler) as client:
            memory = least_memory(client.scheduler_info(n_workers=-1)["workers"].values())
    for name, problem in large.items():
        refuse_if_too_large(name, problem, memory)


def _solves(requests: Sequence[Request]) -> dict[Configuration, SolveBudget]:
    return {r.configuration: r.budget for r in requests if isinstance(r.budget, SolveBudget)}


def _stored(workspace: Workspace, solution: StoredBundle) -> Stored | None:
    tables = read_bundle(workspace, SOLUTIONS, solution, ["summary"])
    return Stored(**tables["summary"].select(Stored._fields).to_pylist()[0]) if tables else None


def _checkpoint(workspace: Workspace, config_id: str) -> Mapping[str, pa.Table] | None:
    with workspace.locked():
        latest = latest_bundles(workspace, CHECKPOINTS, [config_id]).get(config_id)
        return read_bundle(workspace, CHECKPOINTS, latest, CHECKPOINTS.tables) if latest else None
