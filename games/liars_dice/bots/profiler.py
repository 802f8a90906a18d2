"""The `profiler` bot: `reader`, with a profile of each rival from the dice revealed."""

import math
from typing import Annotated

import numpy as np
from annotated_types import MinLen

from parlour.games.compiler import Memory, compiled, rule
from parlour.games.contract import Ints
from parlour.games.liars_dice.bots.odds import tail, wild_odds
from parlour.games.liars_dice.bots.reader import JUMP, Floats, Pull, Share, Suspicion, best_move
from parlour.games.liars_dice.bots.reader import chance_of_call, weigh_bids
from parlour.games.liars_dice.rules import MOST_PLAYERS, Bid, EarlierRound, View, count_for
from parlour.games.liars_dice.rules import earlier_bid, earlier_round, next_seat, revealed
from parlour.games.liars_dice.rules import wild_after

_BIDS, _HONEST_BIDS, _WARINESS = range(3)
"""A profile: the bids seen, those among them that the hand explains, and the log of a factor."""
_PROFILE = 3
_ROUNDS_STUDIED = MOST_PLAYERS * _PROFILE
"""The place in memory after the profiles."""
PROFILES_SIZE = _ROUNDS_STUDIED + 1


@rule
def profile_the_rivals(
    view: View,
    memory: Annotated[Memory, MinLen(PROFILES_SIZE)],
    pull: Pull = 13.0,
    trust: Share = 0.94,
    suspicion: Suspicion = 0.32,
    bluff: Share = 0.35,
    bid_learning: Share = 0.07,
    call_learning: Share = 0.16,
) -> Bid:
    """Plays as reader, but learns from the revealed dice who bids honestly and who calls soon.

    `trust` and `suspicion` are what it expects of a stranger. Each bid seen counts `bid_learning`
    as much as that, and each surprise moves the suspicion by `call_learning`.
    """
    chances = weigh_by_profiles(view, memory, pull, trust, suspicion, bid_learning, call_learning)
    return best_move(view, chances, bluff)


@compiled
def weigh_by_profiles(
    view: View,
    memory: Memory,
    pull: float,
    trust: float,
    suspicion: float,
    bid_learning: float,
    call_learning: float,
) -> Floats:
    """Brings the profiles up to date, and gives the chances of `weigh_bids` by them."""
    for number in range(int(memory[_ROUNDS_STUDIED]), view.round):
        ended = earlier_round(view, number)
        _study_bids(ended, memory, pull, trust, bid_learning)
        _study_calls(view, ended, memory, suspicion, call_learning)
    memory[_ROUNDS_STUDIED] = view.round
    trusts = np.empty(len(view.dice_left))
    for seat in range(len(trusts)):
        trusts[seat] = _trust_in(seat, memory, trust, bid_learning)
    wary = _suspicion_of(next_seat(view), memory, suspicion)
    return weigh_bids(view, pull, trusts, wary, JUMP)


@compiled
def _trust_in(seat: int, memory: Memory, trust: float, learning: float) -> float:
    honest, bids = memory[seat * _PROFILE + _HONEST_BIDS], memory[seat * _PROFILE + _BIDS]
    return float((trust + learning * honest) / (1 + learning * bids))


@compiled
def _suspicion_of(seat: int, memory: Memory, suspicion: float) -> float:
    return suspicion * math.exp(memory[seat * _PROFILE + _WARINESS])


@compiled
def _study_bids(
    ended: EarlierRound, memory: Memory, pull: float, trust: float, learning: float
) -> None:
    """Credits each bid with the chance that it came from the hand, as `reader` supposes."""
    last = Bid(0, 0)
    for number in range(1 if ended.palifico else len(ended.bids)):
        seat, bid = earlier_bid(ended, number)
        hand, wild, appeals = revealed(ended, seat), wild_after(ended, number - 1), 0.0
        if hand[0]:  # Nobody saw it.
            last = bid
            continue
        for face in range(1, ended.faces + 1):
            appeals += _appeal(hand, face, last, wild, pull)
        share = _appeal(hand, bid.face, last, wild, pull) / appeals
        so_far = _trust_in(seat, memory, trust, learning)
        explained = so_far * share * ended.faces
        memory[seat * _PROFILE + _HONEST_BIDS] += explained / (explained + 1 - so_far)
        memory[seat * _PROFILE + _BIDS] += 1
        last = bid


@compiled
def _appeal(hand: Ints, face: int, last: Bid, wild: int, pull: float) -> float:
    return math.pow(pull, count_for(hand, face, wild) + (face > last.face))


@compiled
def _study_calls(
    view: View, ended: EarlierRound, memory: Memory, suspicion: float, learning: float
) -> None:
    """Moves each seat's suspicion up for a call that was not expected, and down for a raise."""
    for number in range(len(ended.bids) - ended.calza):
        bid, is_called = earlier_bid(ended, number)[1], number == len(ended.bids) - 1
        seat = ended.caller if is_called else earlier_bid(ended, number + 1)[0]
        hand, wild = revealed(ended, seat), wild_after(ended, number)
        if hand[0]:
            continue
        odds, unseen = wild_odds(view, bid.face, wild), int(ended.shown.sum() - hand.sum())
        plain = tail(odds, unseen, bid.quantity - count_for(hand, bid.face, wild))
        expected = chance_of_call(plain, _suspicion_of(seat, memory, suspicion))
        memory[seat * _PROFILE + _WARINESS] += learning * (is_called - expected)
