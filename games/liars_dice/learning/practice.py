"""Games on the ordinary engine, in which some seats play by a net and record their decisions."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import Answers, Seats, Weights, borrowing, compiled, kernel, lend
from parlour.games.contract import Ints, Practice
from parlour.games.liars_dice.bots import bid_chance, face_odds, match_chance, tail
from parlour.games.liars_dice.learning.features import Choice, choice_for, clipped, fill, flag
from parlour.games.liars_dice.learning.features import move_at
from parlour.games.liars_dice.learning.learned import policy_at
from parlour.games.liars_dice.learning.nets import SHAPE
from parlour.games.liars_dice.learning.rewards import reward_of
from parlour.games.liars_dice.rules import CALL, GUESS, MOVE, Bid, Duel, Ending, GameArrays
from parlour.games.liars_dice.rules import LiarsDiceRules, Moment, Setup, View, count_for, dice_of
from parlour.games.liars_dice.rules import ending_of, found_at, found_for, legal_move
from parlour.games.liars_dice.rules import lowest_quantity, next_seat, play_game, rivals_of
from parlour.games.liars_dice.rules import seat_after, set_up, view_at
from parlour.games.nets import Experience, Floats, add_decision, pick
from parlour.games.streams import below, uniform

_LEAST_RECORDED = 0.003
"""A move with less of a chance is left out of the experience, unless it is made."""
_RASH_SHARE = 0.02
"""Of the bids in self-play, those that are made on a whim, so that the net learns to answer any."""
_DOUBTING_SHARE = 0.04
"""In self-play, for each rival beyond the first: how often a bid under even odds is simply called.

At a large table a raise is safer than such a call, so nets alone would never punish an empty jump.
"""
_EVEN_ODDS = 0.5
_MOVE, _ROW = SHAPE.move, SHAPE.move + SHAPE.hidden


class _Table(NamedTuple):
    movers: Answers[View, Bid]
    learners: int
    weights: Weights
    experience: Experience
    choice: Choice
    unrewarded: Ints
    """Each seat's latest decision in this round, or -1."""


class DicePractice(Practice):
    def __init__(self, rules: LiarsDiceRules, key: int, seats: Seats, learners: int) -> None:
        self._seats, self._learners = seats, learners
        self._setup, self._arrays = set_up(rules, key, seats.memory())
        self._answers = seats.answers(MOVE), seats.answers(GUESS)

    def play(self, games: Ints, weights: Weights, experience: Experience, cursor: Ints) -> None:
        table = self._setup, self._arrays, *self._answers, self._learners
        self._seats.engine(_practise)(*table, weights, experience, games, cursor)


@kernel
def _practise(
    setup: Setup,
    arrays: GameArrays,
    movers: Answers[View, Bid],
    guessers: Answers[Duel, int],
    learners: int,
    weights: Weights,
    experience: Experience,
    games: Ints,
    cursor: Ints,
) -> None:
    unrewarded = np.full(setup.players, -1, np.int64)
    table = _Table(movers, learners, weights, experience, choice_for(setup.faces), unrewarded)
    for game in games:
        cursor[0] = game
        play_game(_recorded_move, setup, arrays, table, guessers, int(game))


@compiled
def _recorded_move(setup: Setup, arrays: GameArrays, table: _Table, moment: Moment) -> Bid:
    if moment.seat < table.learners:
        view = view_at(setup, arrays, moment)
        chances = policy_at(view, table.weights, table.choice)
        taken = pick(chances, uniform(view.luck, 0), 0.0)
        move = move_at(table.choice, taken)
        if move.quantity and table.learners > 1 and uniform(view.luck, 1) < _RASH_SHARE:
            move = _rash_bid(view, move)
        elif table.learners > 1 and _is_doubting(view):
            move = CALL
        else:
            _record(setup, arrays, table, moment, chances, taken)
    else:
        move = legal_move(setup, arrays, table.movers, moment)
    if not move.quantity:
        _reward(setup, arrays, table, ending_of(moment, move, found_at(setup, arrays, moment)))
    return move


@borrowing
def _is_doubting(view: View) -> bool:
    if not view.last.quantity or uniform(view.luck, 5) >= _DOUBTING_SHARE * (rivals_of(view) - 1):
        return False
    return bid_chance(view, view.last) < _EVEN_ODDS


@borrowing
def _rash_bid(view: View, usual: Bid) -> Bid:
    """A jump, mostly a small one, on the usual bid's face or half the time on any."""
    face = usual.face if below(view.luck, 2, 2) else 1 + below(view.luck, 3, view.faces)
    lowest = lowest_quantity(view, view.last, face)
    share = uniform(view.luck, 4)
    jump = int((view.in_play + 1 - lowest) * share * share)
    return Bid(lowest + jump, face) if lowest <= view.in_play else usual


@borrowing
def _reward(setup: Setup, arrays: GameArrays, table: _Table, ending: Ending) -> None:
    for seat in range(table.learners):
        decision = table.unrewarded[seat]
        if decision >= 0:
            table.experience.rewards[decision] = reward_of(setup, arrays.dice_left, seat, ending)
        table.unrewarded[seat] = -1


@borrowing
def _record(
    setup: Setup, arrays: GameArrays, table: _Table, moment: Moment, chances: Floats, taken: int
) -> None:
    experience, choice, rows = table.experience, table.choice, 0
    for index in range(len(chances)):
        if index == taken or chances[index] >= _LEAST_RECORDED:
            rows += 1
    decision = add_decision(experience, choice.context, rows)
    if decision < 0:
        return
    if table.unrewarded[moment.seat] >= 0:
        experience.following[table.unrewarded[moment.seat]] = decision
    table.unrewarded[moment.seat] = decision
    row, view = experience.starts[decision], view_at(setup, arrays, moment)
    for index in range(len(chances)):
        if index == taken:
            experience.taken[decision] = row
        elif chances[index] < _LEAST_RECORDED:
            continue
        features, move = experience.rows[row * _ROW :], move_at(choice, index)
        own, experience.chances[row] = choice.rows[index * _MOVE :], chances[index]
        for feature in range(_MOVE):
            features[feature] = own[feature]
        if move.quantity:
            experience.known[row] = np.nan
            _describe_hidden(setup, arrays, view, move, features)
        else:
            ending = ending_of(moment, move, found_at(setup, arrays, moment))
            experience.known[row] = reward_of(setup, arrays.dice_left, view.seat, ending)
        row += 1


@borrowing
def _describe_hidden(
    setup: Setup, arrays: GameArrays, view: View, bid: Bid, features: Floats
) -> None:
    """For the critic: whether a bid is true, and how it and its raises look to the next seat."""
    stretch, after = setup.faces + 1, next_seat(view)
    hand = lend(arrays.shown, after * stretch, stretch)
    further = lend(arrays.shown, seat_after(arrays.dice_left, after) * stretch, stretch)
    unseen, held = view.in_play - dice_of(view, after), count_for(hand, bid.face, view.wild)
    wild = 0 if view.wild_until_bid and bid.face == view.wild else view.wild
    safest, its_surplus, most_surplus = 0.0, -3, -3
    for face in range(1, view.faces + 1):
        lowest = lowest_quantity(view, bid, face)
        chance = tail(face_odds(view, face), unseen, lowest - count_for(hand, face, wild))
        raised_surplus = found_for(setup, arrays, face, wild) - lowest
        most_surplus = max(most_surplus, raised_surplus)
        if chance > safest:
            safest, its_surplus = chance, raised_surplus
    surplus = found_for(setup, arrays, bid.face, wild) - bid.quantity
    numbers = (
        flag(surplus >= 0), flag(surplus == 0), clipped(surplus, 4),
        held / 3, tail(face_odds(view, bid.face), unseen, bid.quantity - held),
        flag(held >= bid.quantity), safest, flag(its_surplus >= 0), clipped(its_surplus, 3),
        clipped(most_surplus, 4), count_for(further, bid.face, wild) / 3,
        held - dice_of(view, after) * match_chance(view, bid.face),
    )  # fmt: skip
    fill(features, _MOVE, numbers)
