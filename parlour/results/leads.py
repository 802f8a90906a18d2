"""Decides whether one result clearly leads another, when many such leads have been looked at."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from parlour.base import Z, percentage
from parlour.games.contract import Figure

RISK = 0.04
"""That any false lead is claimed about a run's games. It is under 5%, as tails are approximate."""


class Gap(NamedTuple):
    """How much higher one figure is than another."""

    by: float
    error: float
    """Its standard error."""
    games: int
    """Those of the side that has fewer."""

    @property
    def margin(self) -> float:
        """Of its 95% interval, by itself."""
        return self._errors(0.05) * self.error

    def is_clear(self, risk: float) -> bool:
        return abs(self.by) > self._errors(risk) * self.error

    def _errors(self, risk: float) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.games - 1, 1 - risk / 2)) if self.games > 1 else math.inf


def gap_between(figure: Figure, one: Mapping[int, int], other: Mapping[int, int]) -> Gap:
    """From two histograms, as if they were independent. Shared deals only make a lead surer."""
    (first, first_error), (second, second_error) = _mean(figure, one), _mean(figure, other)
    games = min(sum(one.values()), sum(other.values()))
    return Gap(first - second, math.hypot(first_error, second_error), games)


def _mean(figure: Figure, histogram: Mapping[int, int]) -> tuple[float, float]:
    """With its standard error, which is above 0 even if all games agree."""
    games = sum(histogram.values())
    if figure.within:
        low, high = figure.within
        found = percentage(sum(n for value, n in histogram.items() if low <= value <= high), games)
        return found.value, (found.high - found.low) / (2 * Z)
    mean = sum(value * n for value, n in histogram.items()) / games
    squares = math.fsum(
        n * ((value - mean) / figure.divisor) ** 2 for value, n in histogram.items()
    )
    return mean / figure.divisor, math.sqrt((squares + 1) / max(games - 1, 1) / games)
