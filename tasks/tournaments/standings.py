"""A tournament's result, and what it is worked out from.

All tables play the same deals, so their results are not independent. Deals are therefore put into
batches, which are independent, and every interval comes from how the batches differ.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.tasks import Lead

Floats = NDArray[np.float64]
BATCHES = 128


class Batches(NamedTuple):
    """By the last axis, for each batch: its deals, and the sum of their scores."""

    deals: Floats
    totals: Floats
    sizes: Floats | None = None
    """The deals in each batch, where `deals` counts only those that decided something."""

    @property
    def means(self) -> Floats:
        means: Floats = self.totals.sum(axis=-1) / np.maximum(self.deals.sum(axis=-1), 0.5)
        return means

    @property
    def residuals(self) -> Floats:
        """How far each batch's total is from what the mean gives, scaled so as to be unbiased."""
        unbiased = math.sqrt(self.filled / max(self.filled - 1, 1))
        return unbiased * (self.totals - self.deals * self.means[..., None])

    @property
    def surplus(self) -> Floats:
        """How many more deals each batch has counted than its size would give."""
        if self.sizes is None:
            return np.zeros(self.deals.shape)
        even: Floats = self.deals.sum(axis=-1, keepdims=True) * self.sizes / self.sizes.sum()
        return self.deals - even

    @property
    def filled(self) -> int:
        """The batches that hold any deal."""
        return int(self.deals.reshape(-1, self.deals.shape[-1]).any(axis=0).sum())

    def margins(self, variances: Floats) -> Floats:
        """Half the width of Student's 95% interval. One deal alone is given that of two."""
        from scipy.special import stdtrit

        return float(stdtrit(max(self.filled - 1, 1), 0.975)) * np.sqrt(np.maximum(variances, 0))

    def leads(self, by: Floats, variances: Floats) -> list[list[Lead]]:
        """Gives the leads that have these sizes and variances, by entrant and opponent."""
        rows = zip(by.tolist(), np.sqrt(np.maximum(variances, 0)).tolist(), strict=True)
        games = self.filled
        return [[Lead(*each, games) for each in zip(*row, strict=True)] for row in rows]


@dataclass(frozen=True, kw_only=True)
class Standings:
    """Each array is by entrant, or by entrant and opponent. All intervals are 95% ones."""

    ratings: Floats
    low: Floats
    high: Floats
    order: list[int]
    """The entrants, best first."""
    leads: Sequence[Sequence[Lead]]
    """How much better each rating is than each other."""
    scores: Floats
    """Among rivals the percentage of games won, and else the difference in the figure."""
    score_low: Floats
    score_high: Floats
    circle: list[int]
    """Entrants of whom each is shown to beat the next, and the last the first. Else empty."""

    @property
    def is_told_apart(self) -> NDArray[np.bool_]:
        is_ahead = are_clear(self.leads)
        return is_ahead | is_ahead.T

    @property
    def is_exact(self) -> bool:
        return self.leads[0][1].is_exact

    @property
    def margin(self) -> float:
        """The furthest that any rating's interval reaches from it."""
        return float(np.maximum(self.ratings - self.low, self.high - self.ratings).max())


def are_clear(leads: Sequence[Sequence[Lead]], risk: float = 0.05) -> NDArray[np.bool_]:
    return np.array([[lead.is_clear(risk) for lead in row] for row in leads])


def variances_of_differences(covariance: Floats) -> Floats:
    own = np.diag(covariance)
    return own[:, None] + own - 2 * covariance
