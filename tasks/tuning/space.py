"""A search over a strategy's parameters: which are searched, how, and what each trial plays."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

from parlour.base import BadInput, digest, quoted, unknown
from parlour.tasks import Configuration
from parlour.tasks.comparisons import Contest, Pair
from parlour.tasks.keys import LARGEST, as_table, as_text, axis, by_name, limit, plain_name
from parlour.tasks.keys import whole_number
from parlour.tasks.simulation import GamesRequest
from parlour.tasks.tuning.method import Method, Values
from parlour.tasks.tuning.ranges import RangeSearch
from parlour.tasks.tuning.weights import Weight, WeightSearch


class SearchSpace:
    """Reads a search's keys. Its candidate is judged on the deals of the next seed."""

    def __init__(self, game: str, strategy: str, keys: Mapping[str, Any], folder: Path) -> None:
        keys = by_name(keys)
        trials, weights = keys.pop("trials", None), keys.pop("weights", None)
        self.seed = whole_number("seed", keys.get("seed", 0), 0, LARGEST - 1)
        self.strategy = strategy
        self.contest = Contest(game, keys, folder)
        self._parameters = self.contest.parameters_of(strategy)
        self._fixed: Values = {}
        self._ranges: dict[str, tuple[float, float]] = {}
        self._choices: dict[str, list[Any]] = {}
        for key, written in sorted(self.contest.parameters.items()):
            self._read(key, written)
        self.method = self._range_search() if weights is None else self._weight_search(weights)
        if self.method.usual_games:
            self.contest.keys.setdefault("games", self.method.usual_games)
        trials = self.method.usual_trials if trials is None else trials
        self.trials = whole_number("trials", trials, 1, 100_000)
        self.starts = self.requests({}, self.seed)
        """What the defaults would play. Any solved policies are to be put in."""

    @property
    def study_id(self) -> str:
        ids = sorted(request.configuration.config_id for request in self.starts)
        figure, games = self.contest.figure.name, self.starts[0].budget.asked
        return digest(ids, self.method.identity, figure, games)

    @property
    def final_games(self) -> int:
        return (self.starts[0].budget.games or 0) * self.method.final_games_a_game

    def requests(self, values: Values, seed: int) -> list[GamesRequest]:
        return self._seat(self._fixed | values, keep_games=0, seed=seed)

    def final(self, values: Values) -> list[Pair]:
        """The strategy as it stands against the strategy with these values, on fresh deals."""
        usual, tuned = (
            self._seat(given, seed=self.seed + 1, games=self.final_games)
            for given in ({}, self._fixed | values)
        )
        return list(zip(usual, tuned, strict=True))

    def label_of(self, values: Values) -> str:
        """The strategy with these values, as `strategy=` takes it."""
        return as_text(as_table(self.strategy) | self._fixed | values)

    def _seat(self, values: Values, **changed: Any) -> list[GamesRequest]:
        return self.contest.requests(self.strategy, values, self.strategy, **changed)

    def _present(self) -> Values:
        """The parameters' values under the first of the rules."""
        first = self._seat(self._fixed)[0].configuration
        return {key: _value_of(key, first) for key in self._parameters}

    def _range_search(self) -> Method:
        if not self._ranges and not self._choices:
            raise BadInput(
                "there is nothing to search. Give a range, such as strategy.NAME=0..12, or "
                f"weights=all. The parameters of {self.strategy}: "
                f"{', '.join(self._parameters) or 'none'}."
            )
        return RangeSearch(self._ranges, self._choices, self._present(), self.contest.figure)

    def _weight_search(self, written: Any) -> Method:
        for key in (*self._ranges, *self._choices):
            raise BadInput(f"give either weights or a range or choice for {key}, not both.")
        present = self._present()
        numbers = [
            k for k, v in present.items() if type(v) in (int, float) and k not in self._fixed
        ]
        names = [plain_name(each) for each in axis("weights", written)]
        for name in (name for name in names if names != ["all"] and name not in numbers):
            self._refuse_unknown(name)
            why = "is also given a value to hold" if name in self._fixed else "is not a number"
            raise BadInput(f"{name} cannot be among the weights, as it {why}.")
        weights = {
            name: Weight(present[name], *_limits(self._parameters[name]))
            for name in sorted(numbers if names == ["all"] else names)
        }
        if not weights:
            raise BadInput(f"there is nothing to search: {self.strategy} has no free number.")
        return WeightSearch(weights, self.contest.figure)

    def _refuse_unknown(self, key: str) -> None:
        if key not in self._parameters:
            raise unknown(f"parameter of {self.strategy}", key, self._parameters)

    def _read(self, key: str, written: Any) -> None:
        self._refuse_unknown(key)
        ends = isinstance(written, str) and re.fullmatch(r"(.+?)\.\.(.+)", written)
        tried = ends.groups() if ends else axis(key, written)
        # Seating the strategy with each value checks it, and gives it its proper type.
        values = [_value_of(key, self._seat({key: each})[0].configuration) for each in tried]
        if not ends and len(set(values)) == 1:
            self._fixed[key] = values[0]
        elif not ends or isinstance(values[0], bool):
            self._choices[key] = list(dict.fromkeys(values))
        elif values[0] < values[1]:
            self._ranges[key] = (values[0], values[1])
        else:
            raise BadInput(f"the range of {key} must run from low to high, got {quoted(written)}.")


def _value_of(key: str, configuration: Configuration) -> Any:
    return next(seat.parameters[key] for seat in configuration.seats if key in seat.parameters)


def _limits(parameter: Any) -> tuple[float, float]:
    """The least and the greatest value that a parameter takes."""
    field = FieldInfo.from_annotation(parameter.annotation)
    least, above, most, below = (limit(field, kind) for kind in ("ge", "gt", "le", "lt"))
    step = 1 if parameter.kind is int else 1e-6
    low = least if above is None else above + step
    high = most if below is None else below - step
    largest = 2**53 if parameter.kind is int else math.inf
    return -largest if low is None else low, largest if high is None else high
