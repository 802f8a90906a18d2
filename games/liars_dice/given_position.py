"""Makes a player's view of a position that a user has described, or says what is wrong with it."""

import re
from collections.abc import Sequence

import numpy as np

from parlour.base import BadInput, counted, quoted
from parlour.games.contract import Position
from parlour.games.liars_dice.engine import Moment, Stage, set_up, view_at
from parlour.games.liars_dice.illegal_moves import why_not
from parlour.games.liars_dice.options import LiarsDiceRules
from parlour.games.liars_dice.view import Bid, View, bid_code, can_bid


def view_of(rules: LiarsDiceRules, position: Position) -> View:
    """The user has seat 0."""
    position.require("hand", "dice_left")
    hand = _hand(rules, position)
    dice_left = _dice_left(rules, position, len(hand))
    seats = [seat for seat, dice in enumerate(dice_left) if dice]
    is_palifico = position.is_true("palifico_round")
    if is_palifico and not (len(seats) > 2 and 1 in dice_left):
        raise BadInput("a palifico round needs three players or more, and one with a single die.")
    made: list[tuple[int, Bid]] = []
    bids = _bids(position)
    for turn, bid in enumerate(bids):
        bidder = seats[(turn - len(bids)) % len(seats)]
        if not can_bid(before := view_for(rules, bidder, [], dice_left, is_palifico, made), bid):
            raise BadInput(f"bids has {why_not(before, bid)}.")
        made.append((bidder, bid))
    return view_for(rules, 0, hand, dice_left, is_palifico, made)


def view_for(
    rules: LiarsDiceRules,
    seat: int,
    hand: Sequence[int],
    dice_left: Sequence[int],
    is_palifico: bool,
    bids: Sequence[tuple[int, Bid]],
) -> View:
    """`bids` are those of the round so far, each with its seat."""
    setup, state = set_up(rules, 0)
    state.dice_left[:] = dice_left
    state.bids[: len(bids)] = [bid_code(*each) for each in bids]
    for face in hand:
        state.shown[seat * (rules.faces + 1) + face] += 1
    has_calza = rules.calza and np.count_nonzero(dice_left) > 2 and not is_palifico
    stage = Stage(0, sum(dice_left), 0, is_palifico, bool(has_calza))
    bidder, last = bids[-1] if bids else (-1, Bid(0, 0))
    return view_at(setup, state, Moment(seat, stage, len(bids), last, bidder, 0, 0))


def _hand(rules: LiarsDiceRules, position: Position) -> list[int]:
    text = position.text("hand")
    if rules.faces < 10 and text.isdecimal():  # As a policy names it: 22566.
        position = Position({"hand": ",".join(text)})
    return position.numbers("hand", 1, rules.faces)


def _dice_left(rules: LiarsDiceRules, position: Position, held: int) -> list[int]:
    if not 1 <= held <= rules.dice:
        raise BadInput(f"hand must have from 1 to {rules.dice} dice, got {held}.")
    dice_left = position.numbers("dice_left", 0, rules.dice)
    if sum(map(bool, dice_left)) < 2:
        raise BadInput("dice_left must give the dice of two players or more: yours, then theirs.")
    if len(dice_left) > rules.players:
        raise BadInput(f"dice_left has {len(dice_left)} players, but players is {rules.players}.")
    if dice_left[0] != held:
        raise BadInput(
            f"hand has {counted(held, 'die', 'dice')}, but dice_left gives you {dice_left[0]}. "
            "Your own come first."
        )
    if rules.sudden_death and sum(dice_left) == 2:
        raise BadInput(
            "a sudden death has no bids. Guess the middle of the sums that your die allows."
        )
    return dice_left + [0] * (rules.players - len(dice_left))


def _bids(position: Position) -> list[Bid]:
    bids = []
    for word in position.words("bids"):
        if not (parts := re.fullmatch(r"([0-9]{1,6})[x×*]([0-9]{1,6})", word)):
            raise BadInput(f"a bid is written 3x5 for three fives, got {quoted(word)}.")
        bids.append(Bid(int(parts[1]), int(parts[2])))
    return bids
