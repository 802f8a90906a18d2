"""Runs a sweep from start to end: through Prefect and Dask, or at once in this process."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from parlour.flows.runtime.coordinator import Coordinator, coordinating
from parlour.flows.runtime.dask_pool import cluster
from parlour.flows.runtime.flow_thread import MOST_TASKS, Step, in_flow
from parlour.flows.runtime.outcome import Outcome
from parlour.flows.runtime.planning import Planned, plan
from parlour.flows.runtime.pool import threads
from parlour.flows.runtime.progress import Watcher
from parlour.flows.runtime.recording import Recording, recorded
from parlour.flows.runtime.result_sheets import sheets
from parlour.flows.runtime.solve_planning import refuse_too_large
from parlour.tasks import Job
from parlour.tasks.sweeps import Sweep
from parlour.warehouse import Workspace


@dataclass(frozen=True)
class RunOptions:
    """Where a run takes place, and who is told of it."""

    workspace: Workspace
    watcher: Watcher
    workers: int | None = None
    scheduler: str | None = None


def run_here(sweep: Sweep, setting: RunOptions) -> Outcome:
    refuse_too_large(sweep.requests, setting.workers, scheduler=None)
    return _run_here(sweep, _planned(sweep, setting), setting)


def run_sweep(sweep: Sweep, setting: RunOptions) -> Outcome:
    """Each Prefect task starts its configurations, and ends with them.

    While a server of our own is starting, or if a server is lost, they are started without it and
    the tasks join in when they can. So no core idles, and no result depends on the server.
    """
    refuse_too_large(sweep.requests, setting.workers, setting.scheduler)
    planned = _planned(sweep, setting)
    to_do = [each for each in planned if not each.job.finished]
    if not to_do:
        return _run_here(sweep, planned, setting)

    with in_flow("sweep", sweep.name, setting.workspace, setting.watcher) as flow:
        with recorded(setting.workspace, sweep.name) as recording:
            recording.register(planned)
            with on_cluster(recording, setting, sweep.stop_after) as coordinator:
                for step in steps_for(to_do, coordinator):
                    flow.add(step)
                flow.let_lead(lambda: len(coordinator.dispatcher.tickets) == len(to_do))
                coordinator.complete(_games_in_turn(to_do))
        return flow.end_with(outcome_of(recording))


@contextmanager
def on_cluster(
    recording: Recording, setting: RunOptions, stop_after: float | None = None
) -> Iterator[Coordinator]:
    workspace, watcher = setting.workspace, setting.watcher
    with (
        cluster(workspace, watcher, workers=setting.workers, scheduler=setting.scheduler) as pool,
        coordinating(recording, pool, watcher, stop_after) as coordinator,
    ):
        yield coordinator


def steps_for(planned: Sequence[Planned], coordinator: Coordinator) -> Iterator[Step]:
    size = math.ceil(len(planned) / MOST_TASKS) or 1
    for start in range(0, len(planned), size):
        jobs = [each.job for each in planned[start : start + size]]
        first = planned[start].request.configuration
        others = f" and {len(jobs) - 1} more" if len(jobs) > 1 else ""
        name = f"{first.game} {first.label}{others}"
        yield Step(first.kind, name, partial(coordinator.complete, jobs))


def outcome_of(recording: Recording) -> Outcome:
    config_ids = [each.job.config_id for each in recording.planned]
    return Outcome(config_ids, sheets(recording.workspace, config_ids), recording.error)


def _run_here(sweep: Sweep, planned: Sequence[Planned], setting: RunOptions) -> Outcome:
    with recorded(setting.workspace, sweep.name) as recording:
        recording.register(planned)
        if to_do := [each.job for each in planned if not each.job.finished]:
            with (
                threads(setting.workers) as pool,
                coordinating(recording, pool, setting.watcher, sweep.stop_after) as coordinator,
            ):
                coordinator.complete(to_do)
    return outcome_of(recording)


def _planned(sweep: Sweep, setting: RunOptions) -> list[Planned]:
    setting.workspace.create()
    planned = plan(sweep.requests, setting.workspace)
    if all(each.job.finished for each in planned):
        setting.watcher.note("All of this is stored already, so there is nothing to work out.")
    fuller = sum(each.before > (each.request.budget.asked or each.before) for each in planned)
    if fuller:
        setting.watcher.note(
            f"More is stored than was asked for, in {fuller:,} of {len(planned):,} "
            "configurations. The results cover all that is stored."
        )
    return planned


def _games_in_turn(planned: Sequence[Planned]) -> list[Job]:
    """On a first run, workers then compile different games and not the same one."""
    by_game = defaultdict(list)
    for each in planned:
        by_game[each.request.configuration.game].append(each.job)
    return [job for turn in itertools.zip_longest(*by_game.values()) for job in turn if job]
