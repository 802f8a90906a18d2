"""The state of a search: its stored trials, the next round, and the final comparison."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from parlour.base import WorkFailed, spelled
from parlour.flows.runtime.batches import Batch
from parlour.flows.runtime.cargo import cargo_reader
from parlour.flows.runtime.comparisons import Pair, kept_in_full, pairs_as_stored
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.planning import Planned, plan
from parlour.flows.runtime.seated_policies import with_policies
from parlour.games.contract import doubts_about
from parlour.tasks.simulation import GamesBudget
from parlour.tasks.sweeps import as_table
from parlour.tasks.tuning import ROUND, Search, TrialJob, Values
from parlour.warehouse import TRIALS, Workspace
from parlour.warehouse.files import grid_blocks, read_records

if TYPE_CHECKING:
    from parlour.flows.runtime.flow_runs import OpenRun

Trial = tuple[Values, float]


@dataclass(frozen=True)
class Tuned:
    ranking: Sequence[Trial]
    """Distinct values, the best first."""
    winner: str
    trials: int
    final: Sequence[Pair]
    """The defaults and the winner, played on deals that the search never saw."""


class Study:
    """Takes a search from the trials that are stored to those that are asked for."""

    result: Tuned

    def __init__(self, search: Search, options: RunOptions) -> None:
        self.name = f"tune {search.contest.game} {search.strategy}"
        self._search, self._workspace = search, options.workspace
        self._workspace.create()
        self._watcher = options.watcher
        self._trials: list[Trial] = []
        self._round: list[tuple[int, Values]] = []
        self._playing: dict[str, list[Planned]] = {}
        for caveat in filter(None, [search.contest.caveat, *doubts_about([search.contest.game])]):
            options.watcher.warn(caveat)

    def plan_solves(self, run: "OpenRun") -> list[Planned]:
        """Plans the solves that a policy at the table lacks."""
        starts = self._search.starts
        solves = plan(starts, self._workspace)[len(starts) :]
        run.recording.register(solves)
        return solves

    def resume(self) -> None:
        """Takes up the trials that are stored, once any solves have ended."""
        self._search.starts = with_policies(self._search.starts, self._workspace)
        self._trials = _stored_trials(self._search, self._workspace)
        if self._trials:
            self._watcher.note(f"{len(self._trials):,} trials of this search are stored already.")

    def next_round(self, run: "OpenRun") -> list[Batch]:
        """The trials to play next, or none at the end. Values tried before are not played again."""
        search, batches = self._search, []
        while len(self._trials) < search.trials:
            done = len(self._trials)
            to_come = (search.trials - done) * len(search.starts)
            run.coordinator.expected = len(run.coordinator.dispatcher.tickets) + to_come
            start = done - done % ROUND
            numbered = list(enumerate(search.next_round(self._trials[:start]), start))
            self._round, self._playing = numbered[done - start : search.trials - start], {}
            known = {_key(values) for values, _ in self._trials}
            for number, values in self._round:
                if _key(values) not in known | self._playing.keys():
                    planned = self._playing[_key(values)] = self._plan(values)
                    name = f"trial {number}: {label_of(search, values)}"
                    batches.append(Batch("trial", name, planned))
            if batches:
                break
            self.store_round(run)
        return batches

    def store_round(self, run: "OpenRun") -> None:
        """Stores the round's trials, once their tasks have ended."""
        planned = [each for own in self._playing.values() for each in own]
        failures = run.coordinator.dispatcher.failures
        if failed := [each for each in planned if each.job in failures]:
            run.recording.register(failed)  # So that the game that failed can be replayed.
            job = failed[0].job
            raise WorkFailed(f"the trial of {job.label} failed: {failures[job]}")
        if not all(each.job.finished for each in planned):
            raise WorkFailed("a trial's task ended before its games did.")
        known = {_key(values): value for values, value in self._trials}
        for key, own in self._playing.items():
            jobs = (each.job for each in own if isinstance(each.job, TrialJob))
            known[key] = statistics.fmean(job.value for job in jobs)
        rows = [self._row(n, values, known[_key(values)], run.id) for n, values in self._round]
        run.recording.add(TRIALS, rows)
        self._trials += [(values, known[_key(values)]) for _, values in self._round]

    def plan_final(self, run: "OpenRun") -> list[Planned]:
        """Plans the games of the winner and of the defaults, on fresh deals."""
        ranking = _ranked(self._search, self._trials)
        best = ranking[0][0]
        final = pairs_as_stored(self._search.final(best), self._workspace)
        self.result = Tuned(ranking, label_of(self._search, best), len(self._trials), final)
        planned = plan(kept_in_full(final), self._workspace)
        run.recording.register(planned)
        run.coordinator.expected = 0
        return planned

    def _plan(self, values: Values) -> list[Planned]:
        planned, figure = [], self._search.contest.figure
        for request in with_policies(self._search.requests(values), self._workspace):
            assert isinstance(request.budget, GamesBudget)
            blocks = list(grid_blocks([range(request.budget.games or 0)]))
            read_cargo = cargo_reader(request.configuration, self._workspace)
            job = TrialJob(request.configuration, request.budget, blocks, figure, read_cargo)
            planned.append(Planned(request, job, 0))
        return planned

    def _row(self, number: int, values: Values, value: float, run_id: str) -> dict[str, object]:
        search = self._search
        return {
            "study_id": search.study_id,
            "trial": number,
            "game": search.contest.game,
            "strategy": search.starts[0].configuration.seats[0].strategy,
            "label": label_of(search, values),
            "params": _key(values),
            "metric": search.contest.figure.name,
            "value": value,
            "games": search.starts[0].budget.asked,
            "seed": search.seed,
            "run_id": run_id,
        }


def label_of(search: Search, values: Values) -> str:
    table = as_table(search.strategy) | search.fixed | values
    name = table.pop("name")
    given = ", ".join(f"{key}={spelled(value)}" for key, value in table.items())
    return f"{name}({given})"


def _stored_trials(search: Search, workspace: Workspace) -> list[Trial]:
    """The stored trials, from trial 0 to the first that is missing."""
    with workspace.locked():
        rows = read_records(workspace, TRIALS).to_pylist()
    study_id = search.study_id
    found = {row["trial"]: row for row in rows if row["study_id"] == study_id}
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
