"""The `reader` bot: what a round's bids say of each hand, and the move that is then worth most."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Interval
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, compiled, rule
from parlour.games.liars_dice.bots.odds import face_odds, tail
from parlour.games.liars_dice.bots.simple import calza_prize, must_call, must_raise
from parlour.games.liars_dice.rules import CALL, CALZA, MOST_DICE, Bid, View, dice_of, earlier_bid
from parlour.games.liars_dice.rules import lowest_quantity, matches, may_choose_face, next_seat
from parlour.games.liars_dice.rules import rivals_of
from parlour.games.streams import uniform

Floats = NDArray[np.float64]
Share = Annotated[float, Interval(ge=0, le=1)]

Pull = Annotated[float, Interval(ge=1, le=100)]
Suspicion = Annotated[float, Interval(ge=0.01, le=1)]
TRUE, WINS, LOSES = range(3)
_COUNTS = MOST_DICE + 1
JUMP = 2
"""How far above a face's lowest legal bid the reader looks."""


@borrowing
def _read_hands(view: View, face: int, pull: float, trusts: Floats, beliefs: Floats) -> None:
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
        if number and not may_choose_face(view, seat):
            continue
        dice, trust = dice_of(view, seat), trusts[seat]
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
def chance_of_call(plain: float, suspicion: float) -> float:
    """A rival calls half the time when their plain chance equals `suspicion`, and seldom above."""
    return suspicion**4 / (suspicion**4 + plain**4)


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
        calls = chance_of_call(tail(odds, view.in_play - dice, bid.quantity - held), suspicion)
        true += belief * holds
        called += belief * calls
        both += belief * calls * holds
    return true, called, both


@compiled
def weigh_bids(view: View, pull: float, trusts: Floats, suspicion: float, jump: int) -> Floats:
    """The chances that a bid is `TRUE`, and that it is called and `WINS` or `LOSES`.

    They are by face and by steps above its lowest legal bid. Face 0 has the last bid, and one more.
    """
    beliefs, at_least = np.empty(len(view.dice_left) * _COUNTS), np.empty(view.in_play + 2)
    chances = np.zeros((view.faces + 1, jump + 2, 3))
    for face in range(1, view.faces + 1):
        lowest = lowest_quantity(view, view.last, face)
        if lowest > view.in_play and face != view.last.face:
            continue
        _read_hands(view, face, pull, trusts, beliefs)
        _add_up_bystanders(view, beliefs, at_least)
        for step in range(1 + view.calza if face == view.last.face else 0):
            bid = Bid(view.last.quantity + step, face)
            chances[0, step, TRUE] = _outcomes(view, bid, beliefs, at_least, suspicion)[0]
        for step in range(min(jump, view.in_play - lowest) + 1):
            bid = Bid(lowest + step, face)
            true, called, both = _outcomes(view, bid, beliefs, at_least, suspicion)
            chances[face, step, TRUE], chances[face, step, WINS] = true, both
            chances[face, step, LOSES] = called - both
    return chances


@borrowing
def worth_of(view: View, move: Bid, chances: Floats, whim: float) -> float:
    """The dice that a move should cost a rival, shared among the rivals, less the player's own."""
    share, true = 1 / rivals_of(view), float(chances[0, 0, TRUE])
    prize, cost = (1.0, share) if view.winner_sheds else (share, 1.0)
    if move.quantity:
        step = move.quantity - lowest_quantity(view, view.last, move.face)
        wins, loses = chances[move.face, step, WINS] + whim, chances[move.face, step, LOSES]
        return float(prize * wins - cost * loses)
    if move.face == CALZA.face:
        exact = true - float(chances[0, 1, TRUE])
        return exact * calza_prize(view) - (1 - exact)
    return prize * (1 - true) - cost * true


@borrowing
def best_move(view: View, chances: Floats, bluff: float) -> Bid:
    """The move that is worth most, with a random bonus for a face of which the player has none."""
    if must_call(view):
        return CALL
    best, best_worth = CALL, -math.inf
    for face in range(1, view.faces + 1):
        if face == view.last.face and not must_raise(view):
            worth = worth_of(view, CALL, chances, 0.0)
            if worth > best_worth:
                best, best_worth = CALL, worth
        whim = bluff * uniform(view.luck, face) * (matches(view, face) == 0)
        lowest = lowest_quantity(view, view.last, face)
        for quantity in range(lowest, min(lowest + JUMP, view.in_play) + 1):
            worth = worth_of(view, Bid(quantity, face), chances, whim)
            if worth > best_worth:
                best, best_worth = Bid(quantity, face), worth
    return CALZA if view.calza and worth_of(view, CALZA, chances, 0.0) > best_worth else best


@rule
def read_the_table(
    view: View,
    pull: Pull = 12.0,
    trust: Share = 0.9,
    suspicion: Suspicion = 0.33,
    bluff: Share = 0.1,
) -> Bid:
    """Reads every bid of the round, weighs the chance of being called, and bluffs."""
    trusts = np.full(len(view.dice_left), trust)
    return best_move(view, weigh_bids(view, pull, trusts, suspicion, JUMP), bluff)
