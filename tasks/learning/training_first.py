"""The steps that give some rules weights to play, and the choice of those weights.

The strategy `learned`, `parlour advise` and `parlour play` all go by these.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from parlour.base import BadInput, counted, quoted
from parlour.games.contract import Rules, simulation_of
from parlour.tasks import AnyRequest, Configuration, Goal, RunContext, SeatChoice, Steps, Stored
from parlour.tasks import Training
from parlour.tasks.learning.request import TrainRequest, training_of, usual_budget
from parlour.tasks.learning.tables import learning_of, rules_of_tables, rules_of_test


class WeightsToPlay(Goal):
    """The weights for some tables of one game, each with the training that it names, if any."""

    requests = ()

    def __init__(
        self,
        game: str,
        wanted: Iterable[tuple[Rules, str]],
        pinned: Iterable[tuple[Rules, SeatChoice]] = (),
    ) -> None:
        """`pinned` are the seats that have their weights already, with the rules that they play."""
        self.game, self._learning = game, learning_of(game)
        self.wanted, self._pinned = list(dict.fromkeys(wanted)), list(pinned)

    @classmethod
    def of(cls, configurations: Sequence[Configuration]) -> Self:
        """For configurations of one game, of which some take weights."""
        game, seats = configurations[0].game, []
        for each in configurations:
            rules = each.rules
            seats += [(rules, seat) for seat in each.seats if seat.weights is not None]
        wanted = ((rules, seat.weights or "") for rules, seat in seats if not seat.pin)
        return cls(game, wanted, (each for each in seats if each[1].pin))

    def steps(self, run: RunContext, *, is_listed: bool = True) -> Steps[None]:
        """Waits for the sweep's own trainings of these rules, and trains where none is finished."""
        own = self.sweeps_own(run)
        ended = yield own
        # An unlimited training that was stopped has had all the time that can be spared.
        stopped = [r.configuration for r, end in zip(own, ended, strict=True) if end.was_stopped]
        lacking = (
            self._usual(rules)
            for rules, named in self._unshipped
            if not (named or self.finished_for(rules, run.stored))
            and not any(self._is_fit(each.options, rules) for each in stopped)
        )
        yield [
            TrainRequest(each, usual_budget(each), is_listed=is_listed, is_prerequisite=True)
            for each in dict.fromkeys(lacking)
        ]
        run.warnings += self.warnings(run.stored)

    def sweeps_own(self, run: RunContext) -> list[AnyRequest]:
        """Gives the trainings for these tables that the sweep itself asks for."""
        return list(filter(self._has_use_for, run.requests.get(TrainRequest.task, ())))

    def finished_for(self, rules: Rules, stored: Stored) -> str | None:
        """Gives the weights of the best stored training for some rules, if that is finished."""
        best = self._training(rules, "", stored)
        return best.version if best and self._is_finished(best) else None

    def versions(self, stored: Stored) -> dict[tuple[Rules, str], str]:
        """For each that has any. Raises `BadInput` for an id that names no training, or several."""
        found = {each: self._training(*each, stored) for each in self._unshipped}
        shipped = {
            each: self._learning.shipped_for(each[0]) for each in self.wanted if each not in found
        }
        versions = shipped | {each: own and own.version for each, own in found.items()}
        return {each: version for each, version in versions.items() if version}

    def warnings(self, stored: Stored) -> list[str]:
        trainings = {each.config_id: each for each in stored.trainings(self.game)}
        said = [
            f"{seat.name} was trained under other rules than it is playing."
            for rules, seat in self._pinned
            if not self._has_learnt(rules, seat.weights or "", trainings)
        ]
        for rules, named in self._unshipped:
            if not (own := self._training(rules, named, stored)):
                continue
            name = f"The training {own.config_id} ({own.label})"
            if not self._learning.is_fit_for(rules_of_test(self.game, own.options), rules):
                said.append(f"{name} was made under other rules than it is playing.")
            elif not (named or self._is_finished(own)):
                said.append(
                    f"{name} has had only {counted(own.games, 'game')}, so it may play weakly. "
                    "`parlour train` can take it further."
                )
        return said

    @property
    def _unshipped(self) -> list[tuple[Rules, str]]:
        return [
            (r, named) for r, named in self.wanted if named or not self._learning.shipped_for(r)
        ]

    def _training(self, rules: Rules, named: str, stored: Stored) -> Training | None:
        """Gives the one that is named, or else the longest that is fit, finished if any is."""
        trainings = stored.trainings(self.game)
        if not named:
            fit = (t for t in trainings if not t.is_counter and self._is_fit(t.options, rules))
            return max(
                fit, key=lambda t: (self._is_finished(t), t.decisions, t.config_id), default=None
            )
        found = [each for each in trainings if each.config_id.startswith(named)]
        if len(found) != 1:
            raise BadInput(
                f"{quoted(named)} begins the ids of {len(found)} current trainings of {self.game}, "
                'not of one. To list them: parlour sql "SELECT config_id, label FROM trainings"'
            )
        return found[0]

    def _is_finished(self, training: Training) -> bool:
        """Whether it has had as many games as it would get by default."""
        tables = rules_of_tables(self.game, training.options)
        return training.games >= self._learning.usual_games(tables)

    def _has_learnt(self, rules: Rules, version: str, trainings: Mapping[str, Training]) -> bool:
        config_id = version.partition(":")[0]
        if own := trainings.get(config_id):
            return self._learning.is_fit_for(rules_of_test(self.game, own.options), rules)
        return (self._learning.shipped_for(rules) or "").startswith(config_id)

    def _has_use_for(self, request: AnyRequest) -> bool:
        own = request.configuration
        if own.game != self.game or own.may_wait:
            return False
        return any(
            own.config_id.startswith(named)
            if named
            else not own.seats and self._is_fit(own.options, rules)
            for rules, named in self._unshipped
        )

    def _is_fit(self, options: Mapping[str, Any], rules: Rules) -> bool:
        if options.get("players", rules.seat_count) != rules.seat_count:
            return False
        return self._learning.is_fit_for(rules_of_test(self.game, options), rules)

    def _usual(self, rules: Rules) -> Configuration:
        usual = self._learning.at_table_of(rules, simulation_of(self.game).rules().seat_count)
        return training_of(self.game, usual, None, 0, for_all_tables=True)
