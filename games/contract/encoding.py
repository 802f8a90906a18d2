"""How a game's views and moves become numbers, for an agent that learns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Encoding:
    """The actions and the observations of a game under one set of rules."""

    moves: Sequence[str]
    """Every move that can ever be legal. An action is a place in this list."""
    numbers: Callable[[Any], Any]
    """Turns a seat's view into a list or an array of numbers, of the same shape for every view."""
    bounds: tuple[float, float] | None = None
    """The least and the most that any of those numbers can be, if that is known."""


def flags(size: int, places: Iterable[int | None]) -> list[float]:
    """Gives so many numbers, with 1 in these places and 0 in the rest. None is no place."""
    numbers = [0.0] * size
    for place in places:
        if place is not None:
            numbers[place] = 1.0
    return numbers
