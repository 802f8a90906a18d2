"""The chance that a bid is true: from plain numbers, and faster from a player's view.

Both rest on the binomial tail, the chance that at least k of n dice match. From numbers it is
summed; from a view it is looked up.
"""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import borrowing
from parlour.games.liars_dice.rules import TAIL_COLUMNS, TAIL_ROWS, Bid, View, dice_of, matches

Odds = TypeVar("Odds")
FaceOdds = tuple[NDArray[np.float64], int]
"""A table of tails, and where one face's part of it starts."""


@borrowing
def chance_true(in_play: int, in_hand: int, matching: int, quantity: int, p: float) -> float:
    """The chance of `quantity` matches on the table, with `matching` of them in one's own hand.

    `p` is the chance that one die matches: 1/6, or 2/6 where another face is wild.
    """
    _check(in_play, in_hand, matching, 0, p)
    return _summed_tail(p, in_play - in_hand, quantity - matching)


@borrowing
def chance_true_given_bid(
    in_play: int, in_hand: int, matching: int, quantity: int, p: float, bidder_dice: int
) -> float:
    """`chance_true`, where each hand of the bidder's weighs as much as it made the bid safe."""
    _check(in_play, in_hand, matching, bidder_dice, p)
    needed = quantity - matching
    return _given_bid(_summed_tail, p, in_play, in_hand, bidder_dice, quantity, needed)


@borrowing
def chance_called(in_play: int, next_dice: int, quantity: int, p: float, threshold: float) -> float:
    """The chance that a player with `next_dice` finds a bid's `chance_true` under `threshold`."""
    _check(in_play, next_dice, 0, 0, p)
    called = 0.0
    for held in range(next_dice + 1):
        if _summed_tail(p, in_play - next_dice, quantity - held) < threshold:
            called += _exactly(p, next_dice, held)
    return min(called, 1.0)


@borrowing
def match_chance(view: View, face: int) -> float:
    """The chance that one unseen die counts for a face."""
    return (2 if 0 != view.wild != face else 1) / view.faces


@borrowing
def bid_chance(view: View, bid: Bid) -> float:
    """`chance_true` of a bid, for the player whose view it is."""
    unseen = view.in_play - dice_of(view, view.seat)
    return tail(face_odds(view, bid.face), unseen, bid.quantity - matches(view, bid.face))


@borrowing
def exact_chance(view: View, bid: Bid) -> float:
    """The plain chance that the table has just as many as a bid says, and no more."""
    return bid_chance(view, bid) - bid_chance(view, Bid(bid.quantity + 1, bid.face))


@borrowing
def bid_chance_given_last(view: View, bid: Bid) -> float:
    """`bid_chance`, but on the last bid's face it allows for what that bid says of its bidder."""
    if bid.face != view.last.face:
        return bid_chance(view, bid)
    mine, theirs = dice_of(view, view.seat), dice_of(view, view.bidder)
    odds, needed = face_odds(view, bid.face), bid.quantity - matches(view, bid.face)
    return _given_bid(tail, odds, view.in_play, mine, theirs, view.last.quantity, needed)


@borrowing
def _given_bid(
    at_least: Callable[[Odds, int, int], float],
    odds: Odds,
    in_play: int,
    in_hand: int,
    bidder_dice: int,
    claimed: int,
    needed: int,
) -> float:
    true = weights = 0.0
    for held in range(bidder_dice + 1):
        prior = at_least(odds, bidder_dice, held) - at_least(odds, bidder_dice, held + 1)
        weight = prior * at_least(odds, in_play - bidder_dice, claimed - held)
        true += weight * at_least(odds, in_play - in_hand - bidder_dice, needed - held)
        weights += weight
    return true / weights if weights > 0 else 0.0


@borrowing
def _check(in_play: int, in_hand: int, matching: int, other_dice: int, p: float) -> None:
    if not 0 <= matching <= in_hand:
        raise ValueError("the matching dice must number from 0 to the dice in hand")
    if not 0 <= other_dice <= in_play - in_hand:
        raise ValueError("the players' hands must fit within the dice in play")
    if not 0 < p <= 1:
        raise ValueError("p must be above 0 and at most 1")


@borrowing
def _exactly(p: float, dice: int, count: int) -> float:
    if p == 1:
        return 1.0 if count == dice else 0.0
    ways = math.lgamma(dice + 1.0) - math.lgamma(count + 1.0) - math.lgamma(dice - count + 1.0)
    return math.exp(ways + count * math.log(p) + (dice - count) * math.log1p(-p))


@borrowing
def _summed_tail(p: float, dice: int, needed: int) -> float:
    if needed <= 0:
        return 1.0
    total = 0.0
    for count in range(needed, dice + 1):
        total += _exactly(p, dice, count)
    return min(total, 1.0)


@borrowing
def face_odds(view: View, face: int) -> FaceOdds:
    return wild_odds(view, face, view.wild)


@borrowing
def wild_odds(view: View, face: int, wild: int) -> FaceOdds:
    """`face_odds` for a round in which another face may have been wild."""
    return view.tails, TAIL_ROWS * TAIL_COLUMNS if 0 != wild != face else 0


@borrowing
def tail(odds: FaceOdds, dice: int, needed: int) -> float:
    table, start = odds
    index = start + dice * TAIL_COLUMNS + min(max(needed, 0), TAIL_COLUMNS - 1)
    return float(table[index]) if 0 <= index < len(table) else 0.0
