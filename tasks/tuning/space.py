"""A search over a strategy's parameters: what to try next, and what each trial plays."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from parlour.base import BadInput, digest, quoted, unknown
from parlour.tasks import Configuration
from parlour.tasks.comparisons import Contest, Pair
from parlour.tasks.keys import LARGEST, as_table, as_text, axis, by_name, whole_number
from parlour.tasks.simulation import GamesRequest

Values = dict[str, Any]

ROUND = 4
"""Trials that are chosen together, from the results of the earlier rounds, and run side by side."""


class SearchSpace:
    """Chooses what to try.

    Every trial meets the same deals. The winner is then judged on those of the next seed.
    """

    def __init__(self, game: str, strategy: str, keys: Mapping[str, Any], folder: Path) -> None:
        keys = by_name(keys)
        self.trials = whole_number("trials", keys.pop("trials", 40), 1, 100_000)
        self.seed = whole_number("seed", keys.get("seed", 0), 0, LARGEST - 1)
        self.strategy = strategy
        self.contest = Contest(game, keys, folder)
        parameters = self.contest.parameters_of(strategy)
        self.fixed: Values = {}
        self.ranges: dict[str, tuple[float, float]] = {}
        self.choices: dict[str, list[Any]] = {}
        for key, written in sorted(self.contest.parameters.items()):
            if key not in parameters:
                raise unknown(f"parameter of {strategy}", key, parameters)
            self._read(key, written)
        if not self.ranges and not self.choices:
            raise BadInput(
                "there is nothing to search. Give a range, such as strategy.NAME=0..12. "
                f"The parameters of {strategy}: {', '.join(parameters) or 'none'}."
            )
        self.starts = self.requests({})
        """What the defaults would play. Any solved policies are to be put in."""

    @property
    def study_id(self) -> str:
        ids = sorted(request.configuration.config_id for request in self.starts)
        space = json.dumps([self.ranges, self.choices])
        return digest(ids, space, self.contest.figure.name, self.starts[0].budget.asked)

    def requests(self, values: Values) -> list[GamesRequest]:
        return self.contest.requests(
            self.strategy, self.fixed | values, self.strategy, keep_games=0
        )

    def final(self, values: Values) -> list[Pair]:
        """The strategy as it stands against the strategy with these values, on fresh deals."""
        usual, tuned = (
            self.contest.requests(self.strategy, given, self.strategy, seed=self.seed + 1)
            for given in ({}, self.fixed | values)
        )
        return list(zip(usual, tuned, strict=True))

    def label_of(self, values: Values) -> str:
        """The strategy with these values, as `strategy=` takes it."""
        return as_text(as_table(self.strategy) | self.fixed | values)

    def next_round(self, earlier: Sequence[tuple[Values, float]]) -> list[Values]:
        """The values to try next.

        Depends only on the rounds so far, so a resumed search goes as an unbroken one.
        """
        import optuna
        from optuna import distributions

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        space: dict[str, distributions.BaseDistribution] = {
            key: distributions.IntDistribution(low, int(high))
            if isinstance(low, int)
            else distributions.FloatDistribution(low, high)
            for key, (low, high) in self.ranges.items()
        }
        space |= {key: distributions.CategoricalDistribution(c) for key, c in self.choices.items()}
        seed = int(digest(self.study_id, len(earlier)), 16) % 2**32
        study = optuna.create_study(
            direction="maximize" if self.contest.figure.higher_is_better else "minimize",
            sampler=optuna.samplers.TPESampler(seed=seed),
        )
        study.add_trials(
            optuna.trial.create_trial(params=values, distributions=space, value=value)
            for values, value in earlier
        )
        if not earlier:
            study.enqueue_trial(self._defaults_in_range())
        return [study.ask(space).params for _ in range(ROUND)]

    def _defaults_in_range(self) -> Values:
        usual = self.starts[0].configuration.seats[0].parameters
        return {
            key: value
            for key, value in usual.items()
            if value in self.choices.get(key, ())
            or (
                key in self.ranges
                and value is not None
                and self.ranges[key][0] <= value <= self.ranges[key][1]
            )
        }

    def _read(self, key: str, written: Any) -> None:
        ends = isinstance(written, str) and re.fullmatch(r"(.+?)\.\.(.+)", written)
        tried = ends.groups() if ends else axis(key, written)
        # Seating the strategy with each value checks it, and gives it its proper type.
        seated = (self.contest.requests(self.strategy, {key: v}, self.strategy) for v in tried)
        values = [_value_of(key, requests[0].configuration) for requests in seated]
        if not ends and len(set(values)) == 1:
            self.fixed[key] = values[0]
        elif not ends or isinstance(values[0], bool):
            self.choices[key] = list(dict.fromkeys(values))
        elif values[0] < values[1]:
            self.ranges[key] = (values[0], values[1])
        else:
            raise BadInput(f"the range of {key} must run from low to high, got {quoted(written)}.")


def _value_of(key: str, configuration: Configuration) -> Any:
    return next(seat.parameters[key] for seat in configuration.seats if key in seat.parameters)
