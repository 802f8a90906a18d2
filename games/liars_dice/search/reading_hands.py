"""Works out what a round's bids say of the rivals' hands, if they play as some strategy does.

A player's bids depend on nobody's dice but their own. So each rival is read apart: the strategy is
asked what it would have bid with each hand, and a hand weighs as often as it bids what was bid.
"""

import math
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import Answers, Seats, forget, kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules import MOVE, Bid, GameArrays, Moment, Setup, View, earlier_bid
from parlour.games.liars_dice.rules import in_game, legal_move, make_move, opening_of

_MOST_HANDS = 1000
"""Where a player can have more different hands, so many are drawn."""
_ASKED = 40_000
"""How often the strategy is asked about each bid, over all hands."""
_SAME_FACE, _SLIP = 0.01, 0.001
"""What another bid on the same face counts for, and any other move, as people are no bots."""


class Reading(NamedTuple):
    """What one seat may hold."""

    hands: Ints
    """A row for each hand, by face as in `View.hand`."""
    chances: NDArray[np.float64]


def read_hands(
    setup: Setup, arrays: GameArrays, moment: Moment, view: View, seats: Seats, cursor: Ints
) -> list[Reading]:
    """Gives a reading of each seat. The hidden dice in the arrays are overwritten."""
    readings = [_unread(view, seat) for seat in range(setup.players)]
    ask, movers = seats.engine(_count_matches), seats.answers(MOVE)
    then = opening_of(0, moment.stage)
    for turn in range(len(view.bids)):
        seat, bid = earlier_bid(view, turn)
        if seat != view.seat:
            hands, chances = readings[seat]
            made, tries = np.zeros((len(hands), 2), np.int64), share_of(_ASKED // len(hands), seats)
            ask(setup, arrays, movers, then, bid, hands, tries, made, cursor)
            chances = chances * (made @ [1, _SAME_FACE] / tries + _SLIP)
            readings[seat] = Reading(hands, chances / chances.sum())
        then = make_move(arrays, then, bid)
    return readings


def share_of(count: int, seats: Seats) -> int:
    """An interpreted bot is asked far less, as it is far slower."""
    return max(2, count // 30) if seats.interpreted else count


def chances_of_at_least(readings: list[Reading], face: int, wild: int) -> NDArray[np.float64]:
    """By quantity, up to one more than the dice in play."""
    counts = np.ones(1)
    for hands, chances in readings:
        held = hands[:, face] + (hands[:, wild] if wild != face else 0)
        counts = np.convolve(counts, np.bincount(held, chances, hands[0].sum() + 1))
    return np.append(np.minimum(1, np.cumsum(counts[::-1])[::-1]), 0)


def _unread(view: View, seat: int) -> Reading:
    if seat == view.seat:
        return Reading(np.array([view.hand]), np.ones(1))
    dice, faces = int(view.dice_left[seat]), range(1, view.faces + 1)
    if math.comb(dice + view.faces - 1, dice) > _MOST_HANDS:
        odds = [0, *[1 / view.faces] * view.faces]
        hands = np.random.default_rng(seat).multinomial(dice, odds, _MOST_HANDS)
        return Reading(hands, np.full(_MOST_HANDS, 1 / _MOST_HANDS))
    rolls = combinations_with_replacement(faces, dice)
    hands = np.array([[roll.count(face) for face in (0, *faces)] for roll in rolls])
    orders = np.array([1 / math.prod(map(math.factorial, hand)) for hand in hands.tolist()])
    return Reading(hands, orders / orders.sum())


@kernel
def _count_matches(
    setup: Setup,
    arrays: GameArrays,
    movers: Answers[View, Bid],
    at: Moment,
    bid: Bid,
    hands: Ints,
    tries: int,
    made: Ints,
    cursor: Ints,
) -> None:
    """Counts for each hand how often the bid is made, and how often any on its face is."""
    for hand in range(len(hands)):
        for face in range(setup.faces + 1):
            arrays.shown[at.seat * (setup.faces + 1) + face] = hands[hand, face]
        for game in range(hand * tries, (hand + 1) * tries):
            cursor[0] += 1
            forget(arrays.memory)
            move = legal_move(setup, arrays, movers, in_game(game, at))
            made[hand, 0] += move == bid
            made[hand, 1] += move.face == bid.face
