"""Sets what a sweep asks for against what is stored, and makes a job of the difference."""

from collections.abc import Sequence
from dataclasses import dataclass

from parlour.flows.runtime.noisy_values import with_stored_values
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.solve_planning import refuse_too_large, solve_jobs
from parlour.games.contract import simulation_of
from parlour.tasks import Job
from parlour.tasks.simulation import ENDLESS, GamesBudget, Missing, SimulationJob
from parlour.tasks.sweeps import Request, Sweep
from parlour.warehouse import EXACT, GamesKind, Workspace
from parlour.warehouse.files import (
    config_ids_in,
    games_counted,
    games_kept,
    grid_blocks,
    histograms_of,
    total,
    without,
)


@dataclass(frozen=True)
class Planned:
    request: Request
    job: Job
    before: int
    """The games or iterations that were stored."""


def plan_sweep(sweep: Sweep, options: RunOptions, *, on_dask: bool = True) -> list[Planned]:
    """Refuses what cannot be done, makes the workspace, and plans the rest."""
    refuse_too_large(sweep.requests, options, on_dask=on_dask)
    options.workspace.create()
    planned = plan(sweep.requests, options.workspace)
    if all(each.job.finished for each in planned):
        options.watcher.note("All of this is stored already, so there is nothing to work out.")
    fuller = sum(each.before > (each.request.budget.asked or each.before) for each in planned)
    if fuller:
        options.watcher.note(
            f"More is stored than was asked for, in {fuller:,} of {len(planned):,} "
            "configurations. The results cover all that is stored."
        )
    return planned


def plan(requests: Sequence[Request], workspace: Workspace) -> list[Planned]:
    with workspace.locked():
        requests = with_stored_values(requests, workspace)
        jobs = _simulation_jobs(requests, workspace) | solve_jobs(requests, workspace)
    found = ((request, jobs[request.configuration.config_id]) for request in requests)
    return [Planned(request, job, job.amount) for request, job in found]


def _simulation_jobs(requests: Sequence[Request], workspace: Workspace) -> dict[str, Job]:
    wanted = {r.configuration: r.budget for r in requests if isinstance(r.budget, GamesBudget)}
    if not wanted:
        return {}
    kinds = {GamesKind(configuration.game) for configuration in wanted}
    all_counted, all_kept = games_counted(workspace), games_kept(workspace, kinds)
    with_exact = config_ids_in(workspace, EXACT)
    judged = [
        configuration.config_id for configuration in wanted if wanted[configuration].precision
    ]
    histograms = histograms_of(workspace, judged)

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
            histogram=histograms.get((config_id, simulation.main_figure.metric), {}),
        )
        jobs[config_id] = SimulationJob(configuration, budget, missing)
    return jobs
