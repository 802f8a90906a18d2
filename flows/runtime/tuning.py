"""Runs a search as a Prefect flow on Dask, storing each trial so that it can be resumed."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from parlour.base import WorkFailed, spelled
from parlour.flows.runtime.comparisons import Pair, kept_in_full, pairs_as_stored
from parlour.flows.runtime.coordinator import Coordinator
from parlour.flows.runtime.flow_thread import FlowThread, Step, in_flow
from parlour.flows.runtime.planning import Planned, plan
from parlour.flows.runtime.recording import Recording, recorded
from parlour.flows.runtime.running import RunOptions, on_cluster, outcome_of, steps_for
from parlour.tasks.simulation import GamesBudget
from parlour.tasks.sweeps import as_table
from parlour.tasks.tuning import ROUND, Search, TrialJob, Values
from parlour.warehouse import TRIALS, Workspace
from parlour.warehouse.files import grid_blocks, read_records

Trial = tuple[Values, float]


@dataclass(frozen=True)
class Tuned:
    ranking: Sequence[Trial]
    """Distinct values, the best first."""
    trials: int
    final: Sequence[Pair]
    """The defaults and the winner, played on deals that the search never saw."""


def run_search(search: Search, setting: RunOptions) -> Tuned:
    workspace, name = setting.workspace, f"tune {search.contest.game} {search.strategy}"
    workspace.create()
    trials = _stored_trials(search, workspace)
    if trials:
        setting.watcher.note(f"{len(trials):,} trials of this search are stored already.")
    with in_flow("tune", name, workspace, setting.watcher) as flow:
        with recorded(workspace, name) as recording, on_cluster(recording, setting) as coordinator:
            while len(trials) < search.trials:
                coordinator.jobs_to_come = (search.trials - len(trials)) * len(search.starts)
                trials += _Round(search, trials, coordinator, flow).play(recording)
            coordinator.jobs_to_come = 0
            ranking = _ranked(search, trials)
            final = pairs_as_stored(search.final(ranking[0][0]), workspace)
            planned = plan(kept_in_full(final), workspace)
            recording.register(planned)
            for step in steps_for(planned, coordinator):
                flow.add(step)
            coordinator.complete([each.job for each in planned])
        outcome = flow.end_with(outcome_of(recording))
    if outcome.error:
        raise WorkFailed(outcome.error)
    return Tuned(ranking, len(trials), final)


def label_of(search: Search, values: Values) -> str:
    table = as_table(search.strategy) | search.fixed | values
    name = table.pop("name")
    given = ", ".join(f"{key}={spelled(value)}" for key, value in table.items())
    return f"{name}({given})"


class _Round:
    """The trials still wanted of the next round. Values tried before are not played again."""

    def __init__(
        self, search: Search, trials: Sequence[Trial], coordinator: Coordinator, flow: FlowThread
    ) -> None:
        self.search, self.coordinator = search, coordinator
        self.known = {_key(values): value for values, value in trials}
        start = len(trials) - len(trials) % ROUND
        numbered = list(enumerate(search.next_round(trials[:start]), start))
        self.wanted = numbered[len(trials) - start : search.trials - start]
        self.planned: dict[str, list[Planned]] = {}
        for number, values in self.wanted:
            if _key(values) not in self.known and _key(values) not in self.planned:
                planned = self.planned[_key(values)] = self._plan(values)
                complete = partial(coordinator.complete, [each.job for each in planned])
                flow.add(Step("trial", f"trial {number}: {label_of(search, values)}", complete))

    def play(self, recording: Recording) -> list[Trial]:
        planned = [each for own in self.planned.values() for each in own]
        self.coordinator.jobs_to_come -= len(planned)
        if errors := self.coordinator.complete([each.job for each in planned]):
            # Stored, so that the game that failed can be replayed.
            recording.register([each for each in planned if each.job in errors])
            job, error = next(iter(errors.items()))
            raise WorkFailed(f"the trial of {job.label} failed: {error}")
        for key, own in self.planned.items():
            jobs = (each.job for each in own if isinstance(each.job, TrialJob))
            self.known[key] = statistics.fmean(job.value for job in jobs)
        recording.add(TRIALS, [self._row(*each, recording) for each in self.wanted])
        return [(values, self.known[_key(values)]) for _, values in self.wanted]

    def _plan(self, values: Values) -> list[Planned]:
        planned = []
        for request in self.search.requests(values):
            assert isinstance(request.budget, GamesBudget)
            blocks = list(grid_blocks([range(request.budget.games or 0)]))
            job = TrialJob(
                request.configuration, request.budget, blocks, self.search.contest.figure
            )
            planned.append(Planned(request, job, 0))
        return planned

    def _row(self, number: int, values: Values, recording: Recording) -> dict[str, object]:
        search = self.search
        return {
            "study_id": search.study_id,
            "trial": number,
            "game": search.contest.game,
            "strategy": search.starts[0].configuration.seats[0].strategy,
            "label": label_of(search, values),
            "params": _key(values),
            "metric": search.contest.figure.name,
            "value": self.known[_key(values)],
            "games": search.starts[0].budget.asked,
            "seed": search.seed,
            "run_id": recording.record.run.run_id,
        }


def _stored_trials(search: Search, workspace: Workspace) -> list[Trial]:
    """From trial 0 to the first that is missing."""
    with workspace.locked():
        rows = read_records(workspace, TRIALS).to_pylist()
    found = {row["trial"]: row for row in rows if row["study_id"] == search.study_id}
    trials: list[Trial] = []
    while row := found.get(len(trials)):
        trials.append((json.loads(row["params"]), row["value"]))
    return trials


def _ranked(search: Search, trials: Sequence[Trial]) -> list[Trial]:
    sign = -1 if search.contest.figure.higher_is_better else 1
    distinct = {_key(values): (values, value) for values, value in trials}
    return sorted(distinct.values(), key=lambda trial: sign * trial[1])


def _key(values: Values) -> str:
    return json.dumps(values, sort_keys=True)
