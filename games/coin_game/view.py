"""What a player of Spoof sees when hiding coins and when guessing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Question, borrowing


class Hiding(NamedTuple):
    """The table before a round. Seats, places and rounds count from 0."""

    seat: int
    place: int
    """How many players will guess before this one."""
    players_left: int
    coins: int
    """The most that a player may hide."""
    round: int
    luck: int
    """A key for random draws, new at every move."""


class View(NamedTuple):
    """The table as the player who is to guess sees it."""

    seat: int
    hand: int
    """The coins that the player has hidden."""
    guesses: NDArray[np.int64]
    """This round's guesses so far, in order."""
    players_left: int
    coins: int
    round: int
    luck: int


HIDE = Question("hide", Hiding, int)
GUESS = Question("guess", View, int)


@borrowing
def is_free(view: View, total: int) -> bool:
    """Whether the rules allow this guess now."""
    is_allowed = 0 <= total <= view.players_left * view.coins
    for place in range(len(view.guesses)):
        is_allowed &= view.guesses[place] != total
    return bool(is_allowed)


@borrowing
def highest_possible(view: View) -> int:
    """The highest total that the player's hand allows. The lowest is the hand itself."""
    return view.hand + (view.players_left - 1) * view.coins
