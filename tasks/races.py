"""A race: strategies that are ranked under the same rules, and whether the first clearly leads.

A sweep that runs every night looks at its race many times, and a 95% interval would sooner or
later show a lead among equals. So a lead is held to Robbins's normal mixture boundary, which
holds over all looks together. See Howard, Ramdas, McAuliffe and Sekhon, "Time-uniform,
nonparametric, nonasymptotic confidence sequences" (2021).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

RISK = 0.05
"""The chance of ever claiming a false lead, over all the looks and all the races of a sweep."""
_LEAST_GAMES = 100
"""Below this, the estimate of the variance is too rough. The boundary is tightest soon after."""


class Lead(NamedTuple):
    """How far the first is ahead of another."""

    by: float
    error: float
    """Its standard error."""
    games: int

    def is_lasting(self, risk: float) -> bool:
        """Whether it is too large for chance, however often it has been looked at."""
        if self.games < _LEAST_GAMES:
            return False
        growth = 1 + self.games / _LEAST_GAMES
        errors = math.sqrt(growth / (growth - 1) * math.log(growth / risk**2))
        return self.by > errors * self.error


@dataclass(frozen=True, kw_only=True)
class Race:
    key: str
    """Stays the same from night to night, and as entrants come and go."""
    title: str
    names: Sequence[str]
    """The best first."""
    leads: Sequence[Lead]
    """Over each of the others, in that order."""
    lead_in_words: str
    """That over the second, such as "12 Elo"."""
    newcomers: Sequence[str]
    """Those that had no games before this run."""

    def unbeaten(self, risk: float) -> list[str]:
        """The others that the first is not shown to lead. Any of them might have been first."""
        rest = zip(self.names[1:], self.leads, strict=True)
        return [name for name, lead in rest if not lead.is_lasting(risk)]
