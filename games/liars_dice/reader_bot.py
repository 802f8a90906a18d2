"""The `reader` bot: what a round's bids say of each hand, and the move that is then worth most."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Interval
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, rule
from parlour.games.liars_dice.bots import must_call, must_raise
from parlour.games.liars_dice.odds import face_odds, tail
from parlour.games.liars_dice.options import MOST_DICE
from parlour.games.liars_dice.view import (
    CALL,
    Bid,
    View,
    dice_of,
    earlier_bid,
    lowest_quantity,
    matches,
    next_seat,
)
from parlour.games.streams import uniform

Floats = NDArray[np.float64]
Share = Annotated[float, Interval(ge=0, le=1)]

_COUNTS = MOST_DICE + 1
_JUMP = 2
"""How far above a face's lowest legal bid the reader looks."""


@borrowing
def _read_hands(view: View, face: int, pull: float, trust: float, beliefs: Floats) -> None:
    """Fills `beliefs`: for each seat, the weight of its holding each number of matches for `face`.

    A bidder is taken to favour a face by a factor of `pull` for each match held, and for each die
    less that the bid must claim. Faces other than `face` stand in by their average.
    """
    odds = face_odds(view, face)
    for seat in range(len(view.dice_left)):
        dice = dice_of(view, seat)
        for held in range(dice + 1):
            beliefs[seat * _COUNTS + held] = tail(odds, dice, held) - tail(odds, dice, held + 1)
    pull_of_other = 1 + (pull - 1) / (view.faces - 1)
    last = Bid(0, 0)
    for number in range(len(view.bids)):
        seat, bid = earlier_bid(view, number)
        dice = dice_of(view, seat)
        # Faces above the last bid's can be bid without adding a die.
        own = pull if face > last.face else 1.0
        others = last.face + (view.faces - last.face) * pull - own
        chosen = pull if bid.face > last.face else 1.0
        other_appeal, appeal = pull_of_other**dice, 1.0
        for held in range(dice + 1):
            share = chosen * (appeal if bid.face == face else other_appeal)
            share /= own * appeal + others * other_appeal
            beliefs[seat * _COUNTS + held] *= trust * share * view.faces + 1 - trust
            other_appeal, appeal = other_appeal / pull_of_other, appeal * pull
        last = bid
    for seat in range(len(view.dice_left)):
        weight = 0.0
        for held in range(dice_of(view, seat) + 1):
            weight += beliefs[seat * _COUNTS + held]
        for held in range(dice_of(view, seat) + 1):
            beliefs[seat * _COUNTS + held] /= weight


@borrowing
def _add_up_bystanders(view: View, beliefs: Floats, at_least: Floats) -> None:
    """Fills `at_least[n]`: the chance of n matches or more outside this hand and the next."""
    for count in range(len(at_least)):
        at_least[count] = count == 0
    counted, follower = 0, next_seat(view)
    for seat in range(len(view.dice_left)):
        if seat != view.seat and seat != follower:
            dice = dice_of(view, seat)
            counted += dice
            for count in range(counted, 0, -1):
                chance = 0.0
                for held in range(dice + 1):
                    chance += beliefs[seat * _COUNTS + held] * at_least[max(count - held, 0)]
                at_least[count] = chance


@borrowing
def _outcomes(
    view: View, bid: Bid, beliefs: Floats, at_least: Floats, suspicion: float
) -> tuple[float, float, float]:
    """The chances that a bid is true, that it is called, and that it is both."""
    follower = next_seat(view)
    dice, odds = dice_of(view, follower), face_odds(view, bid.face)
    needed = bid.quantity - matches(view, bid.face)
    true = called = both = 0.0
    for held in range(dice + 1):
        belief, holds = beliefs[follower * _COUNTS + held], at_least[max(needed - held, 0)]
        # They call half the time when their plain chance equals `suspicion`, and seldom above it.
        plain = tail(odds, view.in_play - dice, bid.quantity - held)
        calls = suspicion**4 / (suspicion**4 + plain**4)
        true += belief * holds
        called += belief * calls
        both += belief * calls * holds
    return true, called, both


@rule
def read_the_table(
    view: View,
    pull: Annotated[float, Interval(ge=1, le=100)] = 12.0,
    trust: Share = 0.9,
    suspicion: Annotated[float, Interval(ge=0.01, le=1)] = 0.33,
    bluff: Share = 0.1,
) -> Bid:
    """Reads every bid of the round, weighs the chance of being called, and bluffs.

    A move is worth the dice that it should cost a rival, shared among the rivals, less its own.
    """
    if must_call(view):
        return CALL
    beliefs, at_least = np.empty(len(view.dice_left) * _COUNTS), np.empty(view.in_play + 1)
    prize = 1 / _rivals(view)
    best, best_worth = CALL, -math.inf
    for face in range(1, view.faces + 1):
        _read_hands(view, face, pull, trust, beliefs)
        _add_up_bystanders(view, beliefs, at_least)
        if face == view.last.face and not must_raise(view):
            true = _outcomes(view, view.last, beliefs, at_least, suspicion)[0]
            if prize * (1 - true) - true > best_worth:
                best, best_worth = CALL, prize * (1 - true) - true
        whim = bluff * uniform(view.luck, face) * (matches(view, face) == 0)
        lowest = lowest_quantity(view, view.last, face)
        for quantity in range(lowest, min(lowest + _JUMP, view.in_play) + 1):
            _, called, both = _outcomes(view, Bid(quantity, face), beliefs, at_least, suspicion)
            worth = prize * (both + whim) - (called - both)
            if worth > best_worth:
                best, best_worth = Bid(quantity, face), worth
    return best


@borrowing
def _rivals(view: View) -> int:
    seated = 0
    for seat in range(len(view.dice_left)):
        seated += dice_of(view, seat) > 0
    return seated - 1
