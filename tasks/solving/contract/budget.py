"""How much of a solve is wanted."""

import math
from dataclasses import dataclass
from typing import Self

DEFAULT_TARGET = 1e-4


@dataclass(frozen=True)
class SolveBudget:
    iterations: int | None
    """None for no limit."""
    target: float = DEFAULT_TARGET
    """The NashConv at which to stop, or 0 for none."""
    gain_target: float = 0.0
    """The total gain at which to stop, or 0 for none."""

    @property
    def asked(self) -> int | None:
        return self.iterations

    @property
    def is_endless(self) -> bool:
        return self.iterations is None

    def is_met(self, nash_conv: float, total_gain: float | None) -> bool:
        goals = ((nash_conv, self.target), (total_gain, self.gain_target))
        return any(goal and figure is not None and figure <= goal for figure, goal in goals)

    def nearness(self, nash_conv: float | None) -> float:
        """How near the target is, from 0 to 1, given that each decimal place takes longer."""
        if nash_conv is None or not 0 < self.target < nash_conv < 1:
            return 0.0
        return (math.log(nash_conv) / math.log(self.target)) ** 2

    def joined(self, other: Self) -> Self | None:
        """The one of the two that never stops before the other, if either is such."""
        return self if self._outlasts(other) else other if other._outlasts(self) else None

    def _outlasts(self, other: Self) -> bool:
        has_as_many = (self.iterations or math.inf) >= (other.iterations or math.inf)
        return has_as_many and self.target <= other.target and self.gain_target <= other.gain_target
