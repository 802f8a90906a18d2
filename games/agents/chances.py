"""Works out the exact chance of each answer that a function gives, from the ways its `rng` can go.

The function is called once for each way. A whole number branches into its values. A real number is
never drawn: it stays a range, which splits in two when the function compares it with a number.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from parlour.games.contract import IllegalMove

_MOST_WAYS, _MOST_BRANCHINGS, _ORDINARY_CALLS = 10_000, 500, 8
_HOW = (
    "Draw with rng.choices(moves, weights) or rng.choice(moves), or compare rng.random() with a "
    "number"
)


def chances_of(answer: Callable[[Random], str]) -> dict[str, float]:
    """Gives each answer's chance, or raises `IllegalMove` if that cannot be known."""
    ordinary = {answer(Random(seed)) for seed in range(_ORDINARY_CALLS)}
    chances: dict[str, float] = defaultdict(float)
    waiting: list[tuple[int, ...]] = [()]
    try:
        for _ in range(_MOST_WAYS):
            way = _Way(waiting.pop(), waiting)
            given = answer(way)
            chances[given] += way.chance
            if not waiting:
                break
    except (_Lost, TypeError, AttributeError):
        waiting.append(())
    if waiting:
        raise IllegalMove(f"draws in a way whose chances cannot be worked out exactly. {_HOW}")
    if not ordinary <= chances.keys():
        raise IllegalMove(f"keeps global state, or has a random source of its own. {_HOW}")
    return dict(chances)


class _Lost(BaseException):
    """Ends a way that cannot be followed. Not an `Exception`, which the function might catch."""


class _Way(Random):
    """Branches as it is told, and from there on takes the first branch and lists the others."""

    def __init__(self, told: Sequence[int], waiting: list[tuple[int, ...]]) -> None:
        self._told, self._waiting, self._taken = told, waiting, list[int]()
        self.chance = 1.0

    def branch(self, chances: Sequence[float]) -> int:
        """Gives the number of one of some branches."""
        if len(self._taken) == _MOST_BRANCHINGS or len(self._waiting) > _MOST_WAYS:
            raise _Lost
        if len(self._taken) < len(self._told):
            taken = self._told[len(self._taken)]
        else:
            taken = 0
            self._waiting += [(*self._taken, other) for other in range(1, len(chances))]
        self._taken.append(taken)
        self.chance *= chances[taken]
        return taken

    def _randbelow(self, bound: int) -> int:
        """This is what `choice`, `randrange`, `sample` and `shuffle` draw by."""
        if bound > _MOST_WAYS:
            raise _Lost
        return self.branch([1 / bound] * bound)

    def getrandbits(self, bits: int, /) -> int:
        return self._randbelow(2**bits)

    def random(self) -> Any:
        return _Real(self, [0.0, 1.0])

    def seed(self, *_: Any, **__: Any) -> None:
        raise _Lost


@dataclass(frozen=True, eq=False)
class _Real:
    """A draw, times `scale`, plus `shift`."""

    way: _Way
    ends: list[float]
    """The range that the draw is known to be in, shared by all that is worked out from it."""
    scale: float = 1.0
    shift: float = 0.0

    def __lt__(self, other: Any) -> Any:
        if isinstance(other, _Real) and other.ends is self.ends:
            return _Real(self.way, self.ends, self.scale - other.scale, self.shift) < other.shift
        if getattr(other, "ndim", 0):  # An array then compares each of its numbers.
            return NotImplemented
        room = float(other) - self.shift
        if not self.scale:
            return room > 0
        (low, high), cut = self.ends, room / self.scale
        is_below = cut >= high
        if low < cut < high:
            share = (cut - low) / (high - low)
            is_below = not self.way.branch([share, 1 - share])
            self.ends[is_below] = cut
        return is_below == (self.scale > 0)

    def __gt__(self, other: Any) -> Any:
        return -self < -other

    def __le__(self, other: Any) -> Any:
        return self < other if self.scale else self.shift <= other

    def __ge__(self, other: Any) -> Any:
        return -self <= -other

    def __floor__(self) -> int:
        whole = math.floor(min(end * self.scale + self.shift for end in self.ends))
        while not self < whole + 1:
            whole += 1
        return whole

    def __int__(self) -> int:
        return -math.floor(-self) if self < 0 else math.floor(self)

    def __float__(self) -> float:
        raise _Lost

    def __mul__(self, other: Any) -> _Real:
        return _Real(self.way, self.ends, self.scale * float(other), self.shift * float(other))

    def __add__(self, other: Any) -> _Real:
        return _Real(self.way, self.ends, self.scale, self.shift + float(other))

    def __neg__(self) -> _Real:
        return self * -1

    def __sub__(self, other: float) -> _Real:
        return self + -other

    def __rsub__(self, other: float) -> _Real:
        return -self + other

    def __truediv__(self, other: float) -> _Real:
        return self * (1 / other)

    __rmul__, __radd__ = __mul__, __add__
