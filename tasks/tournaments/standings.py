"""A tournament's result, and what it is worked out from.

All tables play the same deals, so their results are not independent. Deals are therefore put into
batches, which are independent, and every interval comes from how the batches differ.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
BATCHES = 128


class Batches(NamedTuple):
    """By the last axis, for each batch: its deals, and the sum of their scores."""

    deals: Floats
    totals: Floats

    @property
    def means(self) -> Floats:
        means: Floats = self.totals.sum(axis=-1) / np.maximum(self.deals.sum(axis=-1), 1)
        return means

    @property
    def residuals(self) -> Floats:
        """How far each batch's total is from what the mean gives, scaled so as to be unbiased."""
        unbiased = math.sqrt(self.filled / max(self.filled - 1, 1))
        return unbiased * (self.totals - self.deals * self.means[..., None])

    @property
    def filled(self) -> int:
        """The batches that hold any deal."""
        return int(self.deals.reshape(-1, self.deals.shape[-1]).any(axis=0).sum())

    def margins(self, variances: Floats, risk: float = 0.05) -> Floats:
        """Half the width of Student's interval. One deal alone is given that of two."""
        from scipy.special import stdtrit

        quantile = float(stdtrit(max(self.filled - 1, 1), 1 - risk / 2))
        return quantile * np.sqrt(np.maximum(variances, 0))


@dataclass(frozen=True, kw_only=True)
class Standings:
    """Each array is by entrant, or by entrant and opponent. All intervals are 95% ones."""

    ratings: Floats
    low: Floats
    high: Floats
    order: list[int]
    """The entrants, best first."""
    gap_margins: Floats
    """Those of the difference between two ratings."""
    scores: Floats
    """Among rivals the percentage of games won, and else the difference in the figure."""
    score_low: Floats
    score_high: Floats
    circle: list[int]
    """Entrants of whom each is shown to beat the next, and the last the first. Else empty."""

    @property
    def is_told_apart(self) -> NDArray[np.bool_]:
        return np.abs(self.ratings[:, None] - self.ratings) > self.gap_margins

    @property
    def margin(self) -> float:
        """The furthest that any rating's interval reaches from it."""
        return float(np.maximum(self.ratings - self.low, self.high - self.ratings).max())


def variances_of_differences(covariance: Floats) -> Floats:
    own = np.diag(covariance)
    return own[:, None] + own - 2 * covariance
