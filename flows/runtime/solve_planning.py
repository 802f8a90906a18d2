"""Makes jobs of solves, from what is stored of them, and refuses those that cannot fit."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pyarrow as pa

from parlour.flows.runtime.pool import cores
from parlour.tasks import Configuration, Job
from parlour.tasks.cfr import (
    CHECKPOINTS,
    SOLUTIONS,
    Problem,
    SolveBudget,
    SolveJob,
    Stored,
    is_small,
    refuse_if_too_large,
)
from parlour.tasks.sweeps import Request
from parlour.warehouse import Workspace
from parlour.warehouse.files import bundles, parquet


def solve_jobs(requests: Sequence[Request], workspace: Workspace) -> dict[str, Job]:
    """Hold the workspace's lock."""
    wanted = _solves(requests)
    if not wanted:
        return {}
    solutions = bundles.latest(workspace, SOLUTIONS)
    checkpoints = bundles.latest(workspace, CHECKPOINTS)
    jobs: dict[str, Job] = {}
    for configuration, budget in wanted.items():
        config_id = configuration.config_id
        stored = _stored(workspace, solutions[config_id][1]) if config_id in solutions else None
        folder = checkpoints[config_id][1] if config_id in checkpoints else None
        read = partial(_checkpoint, workspace, config_id, folder)
        jobs[config_id] = SolveJob(
            Problem.of(configuration), configuration.label, budget, stored, read
        )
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
    requests: Sequence[Request], workers: int | None, scheduler: str | None
) -> None:
    """Raises `BadInput` for the first solve that a worker has not the memory for."""
    sizes = {f"{each.game} {each.label}": Problem.of(each).size for each in _solves(requests)}
    large = {name: size for name, size in sizes.items() if not is_small(size)}
    if not large:
        return
    memory = _memory_on_cluster(scheduler) if scheduler else _memory_here(workers or cores())
    for name, size in large.items():
        refuse_if_too_large(name, size, memory)


def _memory_here(workers: int) -> int:
    """An even share of the machine's, or the container's, as Dask gives its workers."""
    from distributed.system import memory_limit

    return memory_limit() // workers


def _memory_on_cluster(address: str) -> int | None:
    """The least of any worker, since any may be given the work. None if no worker has a limit."""
    from parlour.flows.runtime.dask_pool import connected

    with connected(address) as client:
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        return min(filter(None, (worker["memory_limit"] for worker in workers)), default=None)


def _solves(requests: Sequence[Request]) -> dict[Configuration, SolveBudget]:
    return {r.configuration: r.budget for r in requests if isinstance(r.budget, SolveBudget)}


def _stored(workspace: Workspace, folder: Path) -> Stored | None:
    def read(folder: Path) -> Stored:
        return Stored(**parquet.read(folder / "summary.parquet", Stored._fields).to_pylist()[0])

    return parquet.intact(workspace, [folder], read).get(folder)


def _checkpoint(
    workspace: Workspace, config_id: str, folder: Path | None
) -> Mapping[str, pa.Table] | None:
    if folder is None:
        return None
    with workspace.locked():
        if not folder.exists():  # Another run has superseded it since this one was planned.
            _, folder = bundles.latest(workspace, CHECKPOINTS).get(config_id, (0, None))
        return bundles.read(workspace, folder) if folder else None
