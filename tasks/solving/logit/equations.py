"""The equations of McKelvey and Palfrey's logit quantal response equilibrium.

A point has a coordinate for each player's each hand, and last the coldness, which is the logarithm
of 1 / temperature.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from parlour.games.contract import HandValues, LogitModel, LogitPolicy
from parlour.games.trees import Floats
from parlour.tasks.solving.logit.arithmetic import exponentials, logarithms_of

_COLDER_MOVES = 100.0
"""Moves start far colder than hands, as a warm tree has no turn that can be left out."""
_NEGLIGIBLE = 3e-4
"""While a path is followed, a turn fades out at this chance times the temperature."""
_FIRST_COLDNESS = -1.0
_MEAN_WEIGHT = 4


@dataclass(frozen=True)
class Equations:
    """Each hand's chance is in proportion to exp(its value / temperature + its bias)."""

    model: LogitModel
    bias: Floats
    """[player, hand]. It breaks symmetry, and fades with the temperature."""
    is_dealt: bool
    """If so the hands are equally likely, and only the moves cool."""

    def start(self) -> Floats:
        """A point near the solution at which the values hardly count."""
        weights = exponentials(self.bias)
        weights *= _MEAN_WEIGHT / weights.mean(axis=1, keepdims=True)
        hands = np.maximum(np.sqrt(weights) - 1, -0.5)
        return np.append([] if self.is_dealt else hands, _FIRST_COLDNESS)

    def policy_at(self, point: Floats) -> LogitPolicy:
        return self._policies(point[None], self._logarithms(point[None]))[0]

    def errors_at(self, point: Floats) -> tuple[Floats, float]:
        """How far a point is from solving each equation, and roughly its NashConv."""
        [errors], [policy], [values] = self._errors(point[None])
        return errors, self.gain_of(policy, values)

    def slopes_at(self, point: Floats, errors: Floats) -> Floats:
        """[equation, coordinate], by finite differences."""
        nudge = 1e-7 * sqrt(min(1, 100 * exponentials(-point[-1:])[0]))
        return (self._errors(point + nudge * np.eye(len(point)))[0] - errors).T / nudge

    def gain_of(self, policy: LogitPolicy, values: HandValues) -> float:
        """What the players would gain by best responses, in the turns that were walked."""
        best = values.best.mean(axis=1) if self.is_dealt else values.best.max(axis=1)
        return float(
            np.maximum(best - (policy.hand_chances * values.followed).sum(axis=1), 0).sum()
        )

    def _errors(self, points: Floats) -> tuple[Floats, list[LogitPolicy], list[HandValues]]:
        """Takes many points at once, as in a small game NumPy's calls cost more than the walks."""
        logarithms = self._logarithms(points)
        policies = self._policies(points, logarithms)
        walk = self.model.hand_values
        values = [walk(each, _NEGLIGIBLE * each.temperature, smooth=True) for each in policies]
        gaps = (logarithms - self.bias) * exponentials(-points[:, -1, None, None])
        gaps -= [each.followed for each in values]
        gaps[..., 1:] -= gaps[..., :1]
        # Only differences count among a player's hands, so one equation is free to fix the scale.
        gaps[..., 0] = exponentials(logarithms).mean(axis=2) / _MEAN_WEIGHT - 1
        return gaps.reshape(len(points), -1)[:, : points.shape[1] - 1], policies, values

    def _policies(self, points: Floats, logarithms: Floats) -> list[LogitPolicy]:
        chances = exponentials(logarithms - logarithms.max(axis=2, keepdims=True))
        chances /= chances.sum(axis=2, keepdims=True)
        return list(
            map(LogitPolicy, chances, (1 / (exponentials(points[:, -1]) + _COLDER_MOVES)).tolist())
        )

    def _logarithms(self, points: Floats) -> Floats:
        """[point, player, hand]: those of the hands' weights.

        A likely hand's weight is the square of one more than its coordinate. An unlikely one's
        logarithm grows as 1 / temperature, so its coordinate follows the logarithm of that. In
        these coordinates the path runs nearly straight, however cold it gets.
        """
        if self.is_dealt:
            return np.zeros((len(points), *self.bias.shape))
        hands = points[:, :-1].reshape(-1, *self.bias.shape)
        return 2 * np.where(hands > 0, logarithms_of(1 + abs(hands)), 1 - exponentials(-hands))
