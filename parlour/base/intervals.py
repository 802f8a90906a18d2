"""A figure with its 95% interval, and that of a percentage."""

import math
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """The wider side of the interval."""
        return max(self.value - self.low, self.high - self.value)


def percentage(hits: int, count: int) -> Estimate:
    """Wilson's interval."""
    centre = (hits + Z**2 / 2) / (count + Z**2)
    margin = Z * math.sqrt(hits * (count - hits) / count + Z**2 / 4) / (count + Z**2)
    return Estimate(100 * hits / count, 100 * (centre - margin), 100 * (centre + margin))
