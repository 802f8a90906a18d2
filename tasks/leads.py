"""Decides whether a lead is clear, for findings, standings, comparisons and news alike."""

import math
from functools import lru_cache
from typing import NamedTuple, Self

from parlour.base import decimals_for, with_margin

_LEAST_GAMES = 100
"""Below this, a variance is too rough for many looks. Their boundary is tightest soon after."""
_ROUNDING = 1e-6
"""Exact figures that are closer than this are equal. Payoffs are stored in millionths."""


class Lead(NamedTuple):
    """How much better one result is than another. It is negative if that one is worse."""

    by: float
    error: float
    """Its standard error."""
    games: int
    """The independent games, or batches of games, that it rests on."""
    is_exact: bool = False
    """Whether it was worked out without playing."""

    @classmethod
    def exact(cls, by: float) -> Self:
        return cls(by, 0.0, 0, is_exact=True)

    @classmethod
    def of_interval(cls, by: float, margin: float | None, games: int) -> Self:
        """Makes a lead from half the width of its 95% interval, or from None if it has none."""
        is_known = margin is not None and games > 1
        return cls(by, (margin or 0) / _student(games) if is_known else math.inf, games)

    @property
    def reversed(self) -> Self:
        return self._replace(by=-self.by)

    @property
    def margin(self) -> float:
        """Half the width of its own 95% interval."""
        return self.error and _student(self.games) * self.error

    @property
    def in_words(self) -> str:
        """Its size, with its own 95% interval: `3.5 ±1.3`, or `exactly 0.0471`."""
        size = abs(self.by)
        if self.is_exact:
            return f"exactly {size:.{decimals_for(size) + 2}f}"
        return with_margin(size, self.margin)

    def is_clear(self, risk: float = 0.05) -> bool:
        """Whether it is too large for chance. `risk` is that of a lead either way among equals."""
        return self._exceeds(_student(self.games, risk))

    def is_lasting(self, risk: float) -> bool:
        """Whether it is too large for chance, however often it has been looked at.

        A sweep that runs every night would sooner or later show a clear lead among equals.
        Robbins's normal mixture boundary holds over all looks together. See Howard, Ramdas,
        McAuliffe and Sekhon, "Time-uniform, nonparametric, nonasymptotic confidence sequences"
        (2021).
        """
        if self.games < _LEAST_GAMES:
            return self._exceeds(math.inf)
        growth = 1 + self.games / _LEAST_GAMES
        return self._exceeds(math.sqrt(growth / (growth - 1) * math.log(growth / risk**2)))

    def _exceeds(self, errors: float) -> bool:
        return bool(self.by > (_ROUNDING if self.is_exact else errors * self.error))


@lru_cache(maxsize=256)
def _student(games: int, risk: float = 0.05) -> float:
    """Gives the standard errors in half of Student's interval, which has no end for one game."""
    if games < 2:
        return math.inf
    from scipy.special import stdtrit

    return float(stdtrit(games - 1, 1 - risk / 2))
