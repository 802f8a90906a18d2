"""Sets what a sweep asks for against what is stored, and makes a job of the difference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from parlour.base import counted
from parlour.flows.runtime.cargo import cargo_reader
from parlour.flows.runtime.noisy_values import with_stored_values
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.seated_policies import solves_needed, with_policies
from parlour.flows.runtime.solve_planning import refuse_too_large, solve_jobs
from parlour.games.contract import doubts_about, simulation_of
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

_MOST_FORECASTS = 3


@dataclass(frozen=True)
class Planned:
    request: Request
    job: Job
    before: int
    """The games or iterations that were stored."""
    needs: Sequence[Job] = ()
    """Solves that it waits for. Until they end it has no identity, and its job is a stand-in."""


def plan_sweep(sweep: Sweep, options: RunOptions, *, on_dask: bool = True) -> list[Planned]:
    """Refuses what cannot be done, makes the workspace, and plans the rest."""
    refuse_too_large(sweep.requests, options, on_dask=on_dask)
    for doubt in doubts_about({request.configuration.game for request in sweep.requests}):
        options.watcher.warn(doubt)
    options.workspace.create()
    planned = plan(sweep.requests, options.workspace)
    if all(each.job.finished for each in planned):
        options.watcher.note("All of this is stored already, so there is nothing to work out.")
    if added := len(planned) - len(sweep.requests):
        options.watcher.note(f"Solving {counted(added, 'round')} first, to seat the policies.")
    forecasts = [each.job.forecast for each in planned if each.job.forecast and each.job.left != 0]
    for forecast in forecasts[-_MOST_FORECASTS:]:
        options.watcher.note(forecast)
    fuller = sum(each.before > (each.request.budget.asked or each.before) for each in planned)
    if fuller:
        options.watcher.note(
            f"More is stored than was asked for, in {fuller:,} of {len(planned):,} "
            "configurations. The results cover all that is stored."
        )
    return planned


def plan(requests: Sequence[Request], workspace: Workspace) -> list[Planned]:
    """A job for each request, and after those one for each solve that their policies lack."""
    with workspace.locked():
        needed = solves_needed(requests, workspace)
        asked = {request.configuration for request in requests}
        added = {r.configuration: r for own in needed.values() for r in own}
        is_listed = any(each.is_listed for each in requests)
        lacking = [
            replace(r, is_listed=is_listed) for each, r in added.items() if each not in asked
        ]
        jobs = solve_jobs([*requests, *lacking], workspace)
        unfinished = {config_id for config_id, job in jobs.items() if not job.finished}
        needed_ids = {each: [r.configuration.config_id for r in needed[each]] for each in needed}
        waits = {
            configuration: [jobs[each] for each in config_ids if each in unfinished]
            for configuration, config_ids in needed_ids.items()
            if not unfinished.isdisjoint(config_ids)
        }
        ready = [request for request in requests if request.configuration not in waits]
        seated = with_stored_values(with_policies(ready, workspace), workspace)
        jobs |= _simulation_jobs(seated, workspace)

    def planned(request: Request) -> Planned:
        job = jobs[request.configuration.config_id]
        return Planned(request, job, job.amount)

    in_order = map(planned, seated)
    return [
        _waiting(r, waits[r.configuration]) if r.configuration in waits else next(in_order)
        for r in requests
    ] + [each for each in map(planned, lacking) if not each.job.finished]


def _waiting(request: Request, needs: Sequence[Job]) -> Planned:
    assert isinstance(request.budget, GamesBudget)
    everything = Missing(uncounted=list(grid_blocks([range(request.budget.games or ENDLESS)])))
    return Planned(
        request, SimulationJob(request.configuration, request.budget, everything), 0, needs
    )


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
        read_cargo = cargo_reader(configuration, workspace)
        jobs[config_id] = SimulationJob(configuration, budget, missing, read_cargo)
    return jobs


def is_all_compiled(planned: Iterable[Planned]) -> bool:
    """Whether each strategy and each kind of solve that has work to do has done some."""
    waiting, begun = set[object](), set[object]()
    for each in planned:
        wanted = each.request.configuration
        kernels = {(wanted.game, seat.strategy) for seat in wanted.seats} or {
            (wanted.game, type(each.job).__name__)
        }
        if each.job.seconds:
            begun |= kernels
        elif not each.job.finished:
            waiting |= kernels
    return waiting <= begun
