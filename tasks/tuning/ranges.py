"""Searches given ranges and choices with Optuna's TPE sampler. All trials meet the same deals."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parlour.base import digest
from parlour.games.contract import Figure
from parlour.tasks.tuning.method import Method, Trial, Values


@dataclass
class RangeSearch(Method):
    ranges: Mapping[str, tuple[float, float]]
    choices: Mapping[str, list[Any]]
    present: Mapping[str, Any]
    figure: Figure

    round_size = 4
    usual_trials = 40

    @property
    def identity(self) -> str:
        return json.dumps([self.ranges, self.choices])

    def next_round(self, earlier: Sequence[Trial], study_id: str) -> list[Values]:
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
        study = optuna.create_study(
            direction="maximize" if self.figure.higher_is_better else "minimize",
            sampler=optuna.samplers.TPESampler(
                seed=int(digest(study_id, len(earlier)), 16) % 2**32
            ),
        )
        study.add_trials(
            optuna.trial.create_trial(params=values, distributions=space, value=value)
            for values, value in earlier
        )
        if not earlier:
            study.enqueue_trial({k: v for k, v in self.present.items() if self._is_searched(k, v)})
        asked = (study.ask(space).params for _ in range(self.round_size))
        return [{key: self._rounded(key, value) for key, value in own.items()} for own in asked]

    def candidate(self, trials: Sequence[Trial]) -> Values:
        return min(trials, key=lambda trial: self.figure.badness(trial.figure)).values

    def _is_searched(self, key: str, value: Any) -> bool:
        if key in self.ranges and value is not None:
            return bool(self.ranges[key][0] <= value <= self.ranges[key][1])
        return value in self.choices.get(key, ())

    def _rounded(self, key: str, value: Any) -> Any:
        """To between a hundredth and a thousandth of its range."""
        if key not in self.ranges or isinstance(value, int) or value == self.present.get(key):
            return value
        low, high = self.ranges[key]
        return min(max(round(value, 2 - math.floor(math.log10(high - low))) + 0.0, low), high)
