"""The search over moves, and the bot `searcher`, which plays the mix that it finds.

It starts from the mix of the round's solve or else of the net, and tilts that towards the moves
that do best in play-outs. Ataraxos (Sokota and others, 2025) takes a like step at Stratego.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from annotated_types import Interval, MinLen
from numba import int32, types

from parlour.games.compiler import Memory, PolicyTables, Weights, borrowing, compiled, exp, native
from parlour.games.compiler import rule, separate_kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.bots import bid_chance, must_call, must_raise
from parlour.games.liars_dice.learning import choice_for, move_at
from parlour.games.liars_dice.rivals import MEMORY_SIZE, Knowledge, Reading, net_policy
from parlour.games.liars_dice.rivals import no_known_bot, read_hands
from parlour.games.liars_dice.rules import CALL, CALZA, Bid, View, is_legal, lowest_bid
from parlour.games.liars_dice.search.play_outs import VALUE, Floats, chance_by_reading, play_out
from parlour.games.liars_dice.solving import chance_on, page_for
from parlour.games.nets import pick
from parlour.games.streams import draw, uniform

_LEAST_START, _NET_BESIDE_SOLVE = 0.02, 0.02
"""Every move starts with some chance, so that play-outs can find what the net leaves out."""
_TRUTH = 2.0
"""The bids to try are ranked by their start, times e to the power of this times their chance."""
_TRIED, _FINALISTS = 12, 3
"""So many bids are played out at first, and at most so many to the end."""
_FIRST_DEALS = 16
_TEMPERATURE, _SOLVES_TEMPERATURE, _NOISE = 0.01, 0.025, 1.5
"""A move is e times as likely for each temperature that it leads by in value.

A solve's mix is held to more firmly, and few play-outs add the noise over their number.
"""
_DOUBT = 0.7
"""A bid is dropped if it would not be played with its value raised by this over the deals' root."""
_LEAST_MIXED = 0.1
"""A move that is less likely than this, beside the likeliest, is left out of the mix."""


class _Race(NamedTuple):
    """The moves that are still being tried, with a row for each."""

    moves: Ints
    starts: Floats
    """Their chances before any play-out."""
    sums: Floats
    """Their values, summed over the deals."""
    weights: Floats


@rule
def search_the_round(
    view: View,
    weights: Weights,
    tables: PolicyTables,
    memory: Annotated[Memory, MinLen(MEMORY_SIZE)],
    play_outs: Annotated[int, Interval(ge=1, le=1_000_000)] = 800,
) -> Bid:
    """Learns each rival from the dice that are shown, and plays its likeliest moves out."""
    if must_call(view):
        return CALL
    knowledge = knowledge_of(weights, tables, memory)
    reading = read_hands(view, knowledge, no_known_bot())
    moves, mix = searched_mix(view, knowledge, reading, play_outs, draw(view.luck, 1))
    row = pick(mix.astype(np.float32), uniform(view.luck, 0), 0.0)
    return Bid(int(moves[row, 0]), int(moves[row, 1]))


@compiled
def knowledge_of(weights: Weights, tables: PolicyTables, memory: Memory) -> Knowledge:
    """Gives the same types in Python as in compiled code, so that the kernels compile only once."""
    return Knowledge(weights, _read_only(tables), memory)


def _read_only(tables: PolicyTables) -> PolicyTables:
    return np.broadcast_to(tables, tables.shape)


_TABLES = types.Array(int32, 1, "C", readonly=True)


@native(_read_only, _TABLES, _TABLES)
def _lent_already(_context: Any, _builder: Any, tables: Any) -> Any:
    return tables


@separate_kernel
def searched_mix(
    view: View, knowledge: Knowledge, reading: Reading, play_outs: int, key: int
) -> tuple[Ints, Floats]:
    """Gives the moves to play, each as a row of quantity and face, and their chances.

    The bids race on the same deals. Those that fall behind are dropped, until about `play_outs`
    have been made or one move is left.
    """
    race, known, deals, spent = _candidates(view, knowledge, reading), no_known_bot(), 0, 0
    temperature = _SOLVES_TEMPERATURE if reading.is_on_solve else _TEMPERATURE
    temperature += _NOISE / play_outs
    while len(race.moves) > 1 and spent < play_outs:
        bids = max(1, _bids_among(race.moves))
        more = min(max(_FIRST_DEALS, deals // 2), (play_outs - spent + bids - 1) // bids)
        found = play_out(view, knowledge, known, reading, race.moves, key, (deals, deals + more))
        deals, spent, best = deals + more, spent + more * bids, -np.inf
        for row in range(len(found)):
            race.sums[row] += found[row, VALUE]
            best = max(best, race.sums[row])
        scale = temperature * deals
        for row in range(len(found)):
            race.weights[row] = race.starts[row] * exp((race.sums[row] - best) / scale)
        hope = exp(_DOUBT * math.sqrt(deals) / scale) if spent < play_outs else 1.0
        most = max(_FINALISTS, _TRIED - _TRIED * spent // play_outs)
        race = _leaders(race, most, _LEAST_MIXED / hope)
    total = 0.0
    for weight in race.weights:
        total += weight
    for row in range(len(race.weights)):
        race.weights[row] /= total
    return race.moves, race.weights


@compiled
def _candidates(view: View, knowledge: Knowledge, reading: Reading) -> _Race:
    """Gives the moves to try: never a bid that the hand rules out, nor a call of one it proves."""
    by_net, choice = np.zeros((view.in_play + 1, view.faces + 2)), choice_for(view.faces)
    chances = net_policy(view, knowledge.weights, choice)
    for row in range(len(chances)):
        move = move_at(choice, row)
        by_net[move.quantity, move.face + 1] = float(chances[row]) + _LEAST_START
    page = page_for(view, knowledge.tables) if reading.is_on_solve else 0
    race, count = _race_for(by_net.size), 0
    for face in range(CALZA.face, view.faces + 1):
        lowest = lowest_bid(view, face).quantity if face > 0 else 0
        for quantity in range(lowest, view.in_play + 1 if face > 0 else 1):
            move = Bid(quantity, face)
            if not _makes_sense(view, move):
                continue
            start, true = by_net[quantity, face + 1], chance_by_reading(view, reading, move)
            if quantity and true >= 0.5 > chance_by_reading(view, reading, Bid(quantity + 1, face)):
                start = max(start, _LEAST_START)  # The most that is likely to be there.
            if page:
                start = _NET_BESIDE_SOLVE * start + chance_on(page, view, knowledge.tables, move)
            if start > 0:
                race.moves[count, 0], race.moves[count, 1] = quantity, face
                race.starts[count], race.weights[count] = start, start * exp(_TRUTH * true)
                count += 1
    return _leaders(_first_rows(race, count), _TRIED, 0.0)


@borrowing
def _makes_sense(view: View, move: Bid) -> bool:
    if must_call(view):
        return move == CALL
    if move.quantity:
        return bid_chance(view, move) > 0
    return is_legal(view, move) and not (move == CALL and must_raise(view))


@borrowing
def _bids_among(moves: Ints) -> int:
    bids = 0
    for row in range(len(moves)):
        bids += int(moves[row, 0] > 0)
    return bids


@compiled
def _race_for(rows: int) -> _Race:
    return _Race(np.zeros((rows, 2), np.int64), np.zeros(rows), np.zeros(rows), np.zeros(rows))


@compiled
def _first_rows(race: _Race, rows: int) -> _Race:
    return _Race(race.moves[:rows], race.starts[:rows], race.sums[:rows], race.weights[:rows])


@compiled
def _leaders(race: _Race, most_bids: int, least: float) -> _Race:
    """Keeps the moves with at least some share of the best weight, but only so many bids."""
    moves, weights, kept, count = race.moves, race.weights, _race_for(len(race.moves)), 0
    for row in range(len(moves)):
        best, bids_ahead = 0.0, 0
        for other in range(len(moves)):
            is_ahead = (weights[other], -other) > (weights[row], -row)
            best, bids_ahead = (
                max(best, weights[other]),
                bids_ahead + (is_ahead and moves[other, 0] > 0),
            )
        if weights[row] >= least * best and (bids_ahead < most_bids or not moves[row, 0]):
            kept.moves[count, 0], kept.moves[count, 1] = moves[row, 0], moves[row, 1]
            kept.starts[count], kept.sums[count] = race.starts[row], race.sums[row]
            kept.weights[count], count = weights[row], count + 1
    return _first_rows(kept, count)
