"""Follows a path of logit equilibria as it cools, a step at a time.

The path folds back on itself, so it is followed by its length, as Turocy does in Gambit: a step
along the tangent, and then back onto the path by Broyden's method.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from parlour.games.trees import Floats
from parlour.tasks.solving.logit.arithmetic import exponentials, length_of, solved
from parlour.tasks.solving.logit.equations import Equations

_FIRST_STEP, _LONGEST_STEP, _SHORTEST_STEP = 0.2, 1.0, 1e-9
_AT_A_CORNER = 1e-6
"""A step this short is taken however sharply the path turns."""
_TOLERANCE, _CORRECTIONS, _FIRST_CORRECTIONS = 0.01, 8, 12
_COLDEST, _CLEARLY_COLDER, _MOST_IDLE_STEPS = 17.0, 0.25, 60


@dataclass(frozen=True)
class Path:
    point: Floats
    tangent: Floats
    slopes: Floats
    turning: float
    """The sign of the determinant, which changes only if a step jumps to another branch."""
    rough_nash_conv: float
    stride: float = _FIRST_STEP
    coldest: float = -_COLDEST
    idle_steps: int = 0
    """Since it last got clearly colder. Once a path wanders, a new one is quicker."""

    @classmethod
    def begun(cls, equations: Equations) -> Path:
        point = equations.start()
        colder = np.eye(len(point))[-1]
        for _ in range(_FIRST_CORRECTIONS):
            errors, gain = equations.errors_at(point)
            slopes = equations.slopes_at(point, errors)
            change = _correction(np.vstack([slopes, colder]), errors)
            if abs(change).max() < 1e-6:
                break
            point = point + change
        tangent, turning, _ = _direction(slopes, colder)
        return cls(point, tangent, slopes, turning, gain)

    @property
    def has_ended(self) -> bool:
        is_stuck = self.stride < _SHORTEST_STEP or self.idle_steps >= _MOST_IDLE_STEPS
        return is_stuck or not -_COLDEST < self.point[-1] < _COLDEST

    def stepped(self, equations: Equations) -> Path:
        """The path a step further, or with a shorter stride if the step fails."""
        shorter = replace(self, stride=self.stride / 2.5, idle_steps=self.idle_steps + 1)
        try:
            found = self._corrected(equations)
            if found is None:
                return shorter
            point, errors, gain, corrections = found
            slopes = equations.slopes_at(point, errors)
            tangent, turning, cosine = _direction(slopes, self.tangent)
        except ZeroDivisionError:  # The slopes are singular.
            return shorter
        if not (turning == self.turning and cosine > 0.6) and self.stride >= _AT_A_CORNER:
            return shorter
        growth = 2 if cosine > 0.97 and corrections < 5 else 1.2 if cosine > 0.85 else 0.8
        stride = min(_LONGEST_STEP, self.stride * growth)
        is_colder = point[-1] > self.coldest + _CLEARLY_COLDER
        progress = (float(point[-1]), 0) if is_colder else (self.coldest, self.idle_steps + 1)
        return Path(point, tangent, slopes, turning, gain, stride, *progress)

    def _corrected(self, equations: Equations) -> tuple[Floats, Floats, float, int] | None:
        point = self.point + self.stride * self.tangent
        matrix = np.vstack([self.slopes, self.tangent])
        errors, _ = equations.errors_at(point)
        for count in range(_CORRECTIONS):
            change = _correction(matrix, errors)
            length = length_of(change)
            if not length <= (self.stride if count else self.stride / 2 + 1e-9):
                return None
            point = point + change
            errors, gain = equations.errors_at(point)
            is_solved = abs(errors).max(initial=0) * exponentials(point[-1:])[0] < _TOLERANCE
            if is_solved and length < _TOLERANCE * self.stride:
                return point, errors, gain, count
            matrix[:-1] += np.outer(errors, change) / max(length * length, 1e-300)
        return None


def _correction(matrix: Floats, errors: Floats) -> Floats:
    return solved(matrix, -np.append(errors, 0))[0]


def _direction(slopes: Floats, before: Floats) -> tuple[Floats, float, float]:
    """The tangent that goes on from an earlier one, its turning, and the cosine between the two."""
    onward, turning = solved(np.vstack([slopes, before]), np.eye(len(before))[-1])
    cosine = 1 / length_of(onward)
    return onward * cosine, turning, cosine
