"""Searches many weights around their present values by CMA-ES, on fresh deals in each generation.

See Hansen, "The CMA Evolution Strategy: A Tutorial" (2016). The package `cmaes` does the updates.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from parlour.base import digest
from parlour.games.contract import Figure
from parlour.tasks.keys import LARGEST
from parlour.tasks.tuning.method import Method, Trial, Values

_FIRST_STEP = 0.5
"""Changes a weight by a little over half of itself."""
_GENERATIONS = 30


class Weight(NamedTuple):
    """A parameter on a scale that is logarithmic far from 0, and linear near it to change sign."""

    present: float
    low: float
    high: float

    def place_of(self, value: float) -> float:
        return math.asinh(value / self._unit)

    def value_at(self, place: float) -> float:
        value = self._unit * math.sinh(place)
        places = 1 - math.floor(math.log10(self._unit))
        value = round(value) if isinstance(self.present, int) else round(value, places) + 0.0
        return type(self.present)(min(max(value, self.low), self.high))

    @property
    def _unit(self) -> float:
        unit = abs(self.present) / 2 or min(2.0, (self.high - self.low) / 4) or 1.0
        return max(unit, 1.0) if isinstance(self.present, int) else unit


class WeightSearch(Method):
    usual_games = 1000
    final_games_a_game = 10

    def __init__(self, weights: Mapping[str, Weight], figure: Figure) -> None:
        self._weights, self._figure = weights, figure
        # Twice the usual size of a generation, as results are noisy.
        self.round_size = 2 * (4 + int(3 * math.log(len(weights))))
        self.usual_trials = _GENERATIONS * self.round_size
        self._optimizer: Any = None

    @property
    def identity(self) -> list[str]:
        return ["cma-es", *self._weights]

    def next_round(self, earlier: Sequence[Trial], study_id: str) -> list[Values]:
        optimizer = self._after(earlier)
        luck = np.random.RandomState(int(digest(study_id, len(earlier)), 16) % 2**32)
        # `optimizer.ask` draws along eigenvectors, which a processor's last bits can turn right
        # round. They barely move Cholesky's factor, and rounding the values takes that away.
        spread = optimizer._sigma * np.linalg.cholesky(optimizer._C)
        steps = luck.randn(self.round_size // 2, len(spread)) @ spread.T
        # Trials come in opposite pairs, so that the luck of the draw does not move the centre.
        return [self._values_at(optimizer.mean + sign * step) for step in steps for sign in (1, -1)]

    def candidate(self, trials: Sequence[Trial]) -> Values:
        """The centre of the search, which is far less a matter of luck than any one trial."""
        if len(trials) < self.round_size:
            return min(trials, key=lambda trial: self._figure.badness(trial.figure)).values
        return self._values_at(self._after(trials).mean)

    def seed_of(self, round_number: int, seed: int) -> int:
        return int(digest("generation", seed, round_number), 16) % LARGEST

    def _after(self, trials: Sequence[Trial]) -> Any:
        """The optimizer, once it has been told of all the whole generations among these trials."""
        from cmaes import CMA

        size = self.round_size
        if self._optimizer is None or self._optimizer.generation > len(trials) // size:
            present = {key: weight.present for key, weight in self._weights.items()}
            self._optimizer = CMA(self._place_of(present), _FIRST_STEP, population_size=size)
        for number in range(self._optimizer.generation, len(trials) // size):
            own = trials[number * size : (number + 1) * size]
            self._optimizer.tell(
                [(self._place_of(values), self._figure.badness(figure)) for values, figure in own]
            )
        return self._optimizer

    def _place_of(self, values: Values) -> Any:
        return np.array([weight.place_of(values[key]) for key, weight in self._weights.items()])

    def _values_at(self, place: Sequence[float]) -> Values:
        named = zip(self._weights.items(), place, strict=True)
        return {key: weight.value_at(float(each)) for (key, weight), each in named}
