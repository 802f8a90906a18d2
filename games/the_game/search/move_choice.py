"""Weighs what play-outs show of each move against what the counter's prices lead one to expect.

A move's gain is its chance of winning less that of the counter's move. Before any play-out it is
taken as normal, with a mean and a spread that were set by a study of 1,700 positions.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import compiled
from parlour.games.contract import Ints

Floats = NDArray[np.float64]

_LOSS_A_POINT = 0.0025
"""What a move is expected to lose for each point by which the counter finds it dearer."""
_SPREAD, _SPREAD_A_POINT = 0.03, 0.0009
_USUAL_CARDS, _FEWEST_CARDS = 40, 16
"""The spread holds with the first so many cards left. It grows as they dwindle, to the second."""
_DEAREST = 70.0
_MADE_UP_DIFFERENCES = 0.3
"""Keeps a move's error above 0 while it has always done just as the counter's."""


class Tally(NamedTuple):
    """By move, with the counter's first."""

    deals: Ints
    net_wins: Ints
    """The deals that it won and the counter's move lost, less the other way round."""
    differences: Ints
    """The deals of either kind."""


@compiled
def empty_tally(moves: int) -> Tally:
    return Tally(np.zeros(moves, np.int64), np.zeros(moves, np.int64), np.zeros(moves, np.int64))


@compiled
def add_to(tally: Tally, numbers: Ints, cards_left: Ints) -> None:
    """Counts play-outs, by deal and move, of the moves with these numbers. The first is 0."""
    for deal in range(len(cards_left)):
        for column in range(len(numbers)):
            gain = int(cards_left[deal, column] == 0) - int(cards_left[deal, 0] == 0)
            tally.deals[numbers[column]] += 1
            tally.net_wins[numbers[column]] += gain
            tally.differences[numbers[column]] += gain * gain


@compiled
def likely_gains(tally: Tally, costs: Floats, cards: int, is_exact: bool) -> tuple[Floats, Floats]:
    """Each move's expected gain and its standard error, with so many cards yet to be played."""
    gains, errors = np.zeros(len(costs)), np.zeros(len(costs))
    for move in range(1, len(costs)):
        cost, deals = min(max(costs[move], 0.0), _DEAREST), tally.deals[move]
        spread = (_SPREAD + _SPREAD_A_POINT * cost) * _USUAL_CARDS / max(cards, _FEWEST_CARDS)
        gains[move], errors[move] = -_LOSS_A_POINT * cost, spread
        if deals and is_exact:
            gains[move], errors[move] = tally.net_wins[move] / deals + gains[move], 0.0
        elif deals:
            seen = tally.net_wins[move] / deals
            noise = ((tally.differences[move] + _MADE_UP_DIFFERENCES) / deals - seen**2) / deals
            trust = spread**2 / (spread**2 + noise)
            gains[move] += trust * (seen - gains[move])
            errors[move] = math.sqrt(trust * noise)
    return gains, errors


@compiled
def best_of(gains: Floats) -> int:
    best = 0
    for move in range(1, len(gains)):
        best = move if gains[move] > gains[best] else best
    return best
