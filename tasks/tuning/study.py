"""The goal of searching a strategy's parameters: rounds of trials, and then the final test."""

import json
import statistics
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from parlour.tasks import Goal, RunContext, Steps, Upcoming
from parlour.tasks.comparisons import Comparison
from parlour.tasks.simulation import GamesRequest, policies_first, seated_like, with_best_policies
from parlour.tasks.tuning.method import Trial, Values
from parlour.tasks.tuning.space import SearchSpace
from parlour.tasks.tuning.trial import TrialJob, TrialRequest


class Study(Goal):
    """Takes a search from the trials that are stored to those that are asked for."""

    results_view = "trials"

    def __init__(self, space: SearchSpace) -> None:
        self.space = space
        self.requests = self._requests_of(space.starts, 0)
        self.trials: list[Trial] = []
        self.candidate = space.strategy
        """What the search puts forward, as `strategy=` takes it."""
        self.final: Comparison | None = None
        """The strategy as it was given against the candidate, once all trials are in."""

    @property
    def ranking(self) -> list[Trial]:
        """The distinct values that were tried on the latest deals, the best first."""
        latest = self._seed_of(len(self.trials) - 1)
        alike = (t for number, t in enumerate(self.trials) if self._seed_of(number) == latest)
        distinct = {_key(trial.values): trial for trial in alike}.values()
        return sorted(distinct, key=lambda trial: self.space.contest.figure.badness(trial.figure))

    def steps(self, run: RunContext) -> Steps[None]:
        space = self.space
        run.warnings += filter(None, [space.contest.caveat])
        self._expect(space.trials)
        yield from policies_first(space.starts, run)
        space.starts = [with_best_policies(each, run.stored) for each in space.starts]
        self._resume(run)
        while len(self.trials) < space.trials:
            self._expect(space.trials - len(self.trials))
            if run.is_time_up or not (yield from self._round(run)):
                return
        self.upcoming = ()
        candidate = space.method.candidate(self.trials)
        self.candidate = space.label_of(candidate)
        self.final = Comparison(space.final(candidate), None, is_listed=False)
        yield from self.final.steps(run)
        shared = {
            "study_id": space.study_id,
            "trials": len(self.trials),
            "candidate": self.candidate,
        }
        run.rows["search_finals"] += [
            shared
            | {"position": position, "config_a": a.config_id, "config_b": b.config_id}
            | {"judged_at": datetime.now(UTC)}
            for position, (a, b) in enumerate(self.final.pairs)
        ]

    def _resume(self, run: RunContext) -> None:
        """Takes up the stored trials, from trial 0 to the first that is missing."""
        rows = run.stored.rows("trials", "study_id", [self.space.study_id])
        by_number = {row["trial"]: row for row in rows}
        while row := by_number.get(len(self.trials)):
            self.trials.append(Trial(json.loads(row["params"]), row["value"]))
        if self.trials:
            self.result_id = self.space.study_id
            run.notes.append(f"{len(self.trials):,} trials of this search are stored already.")

    def _round(self, run: RunContext) -> Steps[bool]:
        """Plays the rest of a round, but not values that were tried before. False if it is cut."""
        space, done = self.space, len(self.trials)
        start, seed = done - done % space.method.round_size, self._seed_of(done)
        chosen = space.method.next_round(self.trials[:start], space.study_id)
        chosen = chosen[done - start : space.trials - start]
        on_these_deals = self.ranking if seed == self._seed_of(done - 1) else []
        known = {_key(trial.values): trial.figure for trial in on_these_deals}
        wanted = {
            _key(values): self._requests_of(self._seated(values, seed), number)
            for number, values in enumerate(chosen, done)
            if _key(values) not in known
        }
        self._expect(space.trials - done - len(chosen))
        ended = iter((yield [request for own in wanted.values() for request in own]))
        for key, own in wanted.items():
            ends = [next(ended) for _ in own]
            jobs = [job for job, error in ends if isinstance(job, TrialJob) and not error]
            if len(jobs) == len(own) and not any(job.left for job in jobs):
                known[key] = statistics.fmean(job.value for job in jobs)
        for values in chosen:
            if _key(values) not in known:
                return False
            self._add(Trial(values, known[_key(values)]), run)
        return True

    def _seed_of(self, number: int) -> int:
        method = self.space.method
        return method.seed_of(number // method.round_size, self.space.seed)

    def _seated(self, values: Values, seed: int) -> list[GamesRequest]:
        """Every trial meets the policies that the search began with."""
        both = zip(self.space.requests(values, seed), self.space.starts, strict=True)
        return [seated_like(request, start.configuration) for request, start in both]

    def _requests_of(self, games: Sequence[GamesRequest], number: int) -> list[TrialRequest]:
        figure = self.space.contest.figure
        return [
            TrialRequest(r.configuration, r.budget, figure, number, is_listed=False) for r in games
        ]

    def _expect(self, trials: int) -> None:
        """Counts on so many more trials, and then the final test."""
        space, jobs = self.space, (trials + 2) * len(self.space.starts)
        games = trials * (space.starts[0].budget.games or 0) + 2 * space.final_games
        label = f"the rest of the search of {space.strategy}"
        self.upcoming = [Upcoming(space.contest.game, label, games * len(space.starts), jobs)]

    def _add(self, trial: Trial, run: RunContext) -> None:
        space, start = self.space, self.space.starts[0]
        self.result_id = space.study_id
        row: Mapping[str, object] = {
            "study_id": self.result_id,
            "trial": len(self.trials),
            "game": space.contest.game,
            "strategy": start.configuration.seats[0].strategy,
            "label": space.label_of(trial.values),
            "params": _key(trial.values),
            "metric": space.contest.figure.name,
            "value": trial.figure,
            "games": start.budget.asked,
            "seed": self._seed_of(len(self.trials)),
            "run_id": run.run_id,
        }
        run.rows["trials"].append(row)
        self.trials.append(trial)


def _key(values: Values) -> str:
    return json.dumps(values, sort_keys=True)
