"""A game whose play follows from the chances of the hands, so that only those are to be found."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class LogitPolicy(NamedTuple):
    """A whole policy: each move's chance is in proportion to exp(its worth / `temperature`)."""

    hand_chances: NDArray[np.float64]
    """[player, hand]"""
    temperature: float


class HandValues(NamedTuple):
    """[player, hand]: what the hand is worth when all follow a policy, and with the best moves."""

    followed: NDArray[np.float64]
    best: NDArray[np.float64]
    left_out: float
    """The most that the players together could gain in the turns that were not walked."""


class LogitTurn(NamedTuple):
    """A turn, with a row for each of the mover's hands."""

    actions: Sequence[str]
    chances: NDArray[np.float64]
    worth: NDArray[np.float64]
    beliefs: NDArray[np.float64]


class LogitModel(ABC):
    """Each player makes one move, in seat order, whose worth does not depend on the later ones."""

    @abstractmethod
    def hand_values(self, policy: LogitPolicy, least: float, *, smooth: bool) -> HandValues:
        """Walks the turns whose chance is above `least`. If `smooth`, they fade out towards it."""

    @abstractmethod
    def turn(self, policy: LogitPolicy, history: Sequence[str]) -> LogitTurn:
        """The turn after any legal moves, however unlikely."""
