"""Sets what a sweep asks for against what is stored, and makes a job of the difference."""

from collections.abc import Sequence
from dataclasses import dataclass

from parlour.flows._solve_planning import solve_jobs
from parlour.games._registry import simulation_of
from parlour.tasks._job import Job
from parlour.tasks.simulation._budget import GamesBudget
from parlour.tasks.simulation._job import ENDLESS, Missing, SimulationJob
from parlour.tasks.sweeps._sweep import Request
from parlour.warehouse import _games, _histograms, _records
from parlour.warehouse._spans import grid_blocks, total, without
from parlour.warehouse._workspace import Workspace


@dataclass(frozen=True)
class Planned:
    request: Request
    job: Job
    before: int
    """The games or iterations that were stored."""


def plan(requests: Sequence[Request], workspace: Workspace) -> list[Planned]:
    with workspace.locked():
        jobs = _simulation_jobs(requests, workspace) | solve_jobs(requests, workspace)
    found = ((request, jobs[request.configuration.config_id]) for request in requests)
    return [Planned(request, job, job.amount) for request, job in found]


def _simulation_jobs(requests: Sequence[Request], workspace: Workspace) -> dict[str, Job]:
    wanted = {r.configuration: r.budget for r in requests if isinstance(r.budget, GamesBudget)}
    if not wanted:
        return {}
    all_counted, all_kept = _histograms.counted(workspace), _games.kept(workspace)
    with_exact = _records.config_ids(workspace, "exact")
    judged = [
        configuration.config_id for configuration in wanted if wanted[configuration].precision
    ]
    histograms = _histograms.totals(workspace, judged)

    jobs: dict[str, Job] = {}
    for configuration, budget in wanted.items():
        config_id, simulation = configuration.config_id, simulation_of(configuration.game)
        counted = all_counted.get(config_id, [])
        to_keep = without(counted, [range(budget.keep_games, ENDLESS)])
        missing = Missing(
            uncounted=list(grid_blocks(without([range(budget.games or ENDLESS)], counted))),
            unkept=list(grid_blocks(without(to_keep, all_kept.get(config_id, [])))),
            exact=simulation.has_exact and config_id not in with_exact,
            stored=total(counted),
            reached=counted[-1].stop if counted else 0,
            histogram=histograms.get((config_id, simulation.figures[0].metric), {}),
        )
        jobs[config_id] = SimulationJob(configuration, budget, missing)
    return jobs
