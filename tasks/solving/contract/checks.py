"""The iterations at which a solve is checked, and what a check finds. These decide results."""

from collections.abc import Iterable
from typing import NamedTuple


class Check(NamedTuple):
    iteration: int
    nash_conv: float
    total_gain: float | None
    seconds: float


def last_check(iteration: int) -> int:
    """The latest check that is not after this iteration."""
    return iteration - iteration % _stride(iteration)


def next_check(iteration: int) -> int:
    return last_check(iteration) + _stride(iteration)


def is_recorded(iteration: int) -> bool:
    """Whether `convergence` has a row for it: a check with two significant digits at most."""
    return iteration == last_check(iteration) and len(str(iteration).rstrip("0")) <= 2


def with_check(trail: Iterable[Check], check: Check) -> list[Check]:
    """The recorded checks of a trail, and then this one as the latest."""
    return [*(each for each in trail if is_recorded(each.iteration)), check]


def _stride(iteration: int) -> int:
    return 1 if iteration < 20 else 5 if iteration < 100 else 25 if iteration < 1000 else 50
