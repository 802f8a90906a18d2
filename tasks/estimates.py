"""Figures with 95% intervals, from histograms. The warehouse's SQL macros agree with these."""

import math
from collections.abc import Mapping

from parlour.base import Estimate, percentage
from parlour.games.contract import Figure

_UNUSUAL_GAMES = 500
_LONGEST_WAIT = 2**22
"""The games after which a result that hardly ever differs is taken as it is."""


def estimate(figure: Figure, histogram: Mapping[int, int]) -> Estimate:
    """Student's interval for a mean, and Wilson's for a percentage."""
    if figure.within is None:
        return Estimate(*(each / figure.divisor for each in _mean(histogram)))
    return percentage(_hits(figure.within, histogram), sum(histogram.values()))


def exact_value(figure: Figure, chances: Mapping[int, float]) -> float:
    """Gives a figure from the chance of each value, rounded so that equal figures are equal."""
    return round(math.fsum(figure.score(value) * chance for value, chance in chances.items()), 9)


def _mean(histogram: Mapping[int, int]) -> Estimate:
    from scipy.special import stdtrit

    count = sum(histogram.values())
    mean = sum(value * games for value, games in histogram.items()) / count
    if count < 2:
        return Estimate(mean, -math.inf, math.inf)
    spread = math.fsum((value - mean) ** 2 * games for value, games in histogram.items())
    margin = float(stdtrit(count - 1, 0.975)) * math.sqrt(spread / (count - 1) / count)
    return Estimate(mean, mean - margin, mean + margin)


def is_interval_sound(figure: Figure, histogram: Mapping[int, int]) -> bool:
    """Whether enough games differ from the usual result for the interval to cover as it says.

    Student's interval is too narrow for a mean that a few rare games decide. Wilson's holds with no
    such game at all, and fails only with a few.
    """
    count = sum(histogram.values())
    if figure.within:
        hits = _hits(figure.within, histogram)
        unusual = min(hits, count - hits)
        return unusual == 0 or unusual >= _UNUSUAL_GAMES or count >= _LONGEST_WAIT
    return count - max(histogram.values()) >= _UNUSUAL_GAMES or count >= _LONGEST_WAIT


def furthest_by_chance(variance: float, span: float, games: int) -> float:
    """How far a mean of games may be from the exact one, whose variance and range are given.

    By Bernstein's inequality, a right one strays further less than once in 10**8 tries.
    """
    return math.sqrt(40 * max(variance, 0) / games) + 14 * span / games + 1e-9


def _hits(within: tuple[int, int], histogram: Mapping[int, int]) -> int:
    return sum(games for value, games in histogram.items() if within[0] <= value <= within[1])
