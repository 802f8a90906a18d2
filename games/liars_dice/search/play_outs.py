"""Values moves by playing the round out, on rivals and hands that are drawn from a reading."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, compiled, forget, separate_kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.learning import Choice, choice_for, reward_of
from parlour.games.liars_dice.rivals import HABIT_KINDS, MODELS, NET, SOLVE, Board, Knowledge
from parlour.games.liars_dice.rivals import KnownBot, Reading, board_of, draw_habits, has_habits
from parlour.games.liars_dice.rivals import modelled_move, moment_of, put_hand
from parlour.games.liars_dice.rules import CALZA, Bid, Ending, GameArrays, Moment, Setup, View
from parlour.games.liars_dice.rules import answer_to, bid_to_the_end, count_for, dice_of, ending_of
from parlour.games.liars_dice.rules import in_game, matches, rivals_of, view_at
from parlour.games.liars_dice.solving import chance_on, page_for
from parlour.games.streams import draw, uniform

Floats = NDArray[np.float64]
VALUE, CALLED, LOST = range(3)
"""A move's outlook: its value, and the chances that it is called at once and loses the round.

The value is the trainer's reward: 0 if an average rival loses the round, and -1 if the player does.
"""
_STRIDES = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]) % 1
"""Each seat steps through its hands by an irrational stride, which covers them evenly."""


class _Deal(NamedTuple):
    """Who sits where in one play-out."""

    own_seat: int
    models: Ints
    habits: Ints
    knowledge: Knowledge
    known: KnownBot
    choice: Choice


@separate_kernel
def play_out(
    view: View,
    knowledge: Knowledge,
    known: KnownBot,
    reading: Reading,
    moves: Ints,
    key: int,
    deals: tuple[int, int],
) -> Floats:
    """Gives each move's outlook, summed over the deals from one number up to another.

    `moves` has a row of quantity and face for each. All meet the same deals and the same luck. A
    call or a calza needs no play-outs, and its outlook is exact.
    """
    board, moment, players = board_of(view, key, known.memory), moment_of(view), len(view.dice_left)
    models, habits = np.zeros(players, np.int64), np.zeros((players, HABIT_KINDS), np.int64)
    deal = _Deal(view.seat, models, habits, knowledge, known, choice_for(view.faces))
    page = page_for(view, knowledge.tables) if reading.is_on_solve else 0
    sums = np.zeros((len(moves), 3))
    for number in range(deals[0], deals[1]):
        _draw_rivals(view, board, reading, deal, number)
        for row in range(len(moves)):
            move = Bid(int(moves[row, 0]), int(moves[row, 1]))
            if not move.quantity:
                _add_ending(
                    view, board, moment, move, chance_by_reading(view, reading, move), sums[row]
                )
                continue
            known.cursor[0] += 1
            forget(known.memory)
            keeps_to_solve = page and chance_on(page, view, knowledge.tables, move) > 0
            models[view.seat] = SOLVE if keeps_to_solve else NET
            start = in_game(number, moment)
            ending = bid_to_the_end(_move_in_deal, board.setup, board.arrays, deal, start, move)
            if ending.bids > moment.turn + 1 or ending.is_calza:
                _add(view, board, ending, 1.0, sums[row])
            else:
                _add_call_of(move, view, board, reading, ending, sums[row])
    return sums


@borrowing
def chance_by_reading(view: View, reading: Reading, move: Bid) -> float:
    """Gives the chance that a bid is true, given the bids so far. For a call, that the last is.

    For a calza it is the chance that the last bid is exact.
    """
    quantity, face = move if move.quantity else view.last
    needed = quantity - matches(view, face)
    true = float(reading.at_least[face, max(needed, 0)])
    if move == CALZA:
        true -= reading.at_least[face, max(needed + 1, 0)]
    return min(max(true, 0.0), 1.0)


@borrowing
def _draw_rivals(view: View, board: Board, reading: Reading, deal: _Deal, number: int) -> None:
    key, hands = board.setup.key, reading.hands.shape[1]
    for seat in range(len(view.dice_left)):
        if seat != view.seat and dice_of(view, seat):
            running, low, high = reading.cumulative[seat], 0, MODELS * hands - 1
            place = (uniform(key, seat) + number * _STRIDES[seat]) % 1 * running[-1, -1]
            while low < high:
                middle = (low + high) // 2
                is_later = running[middle // hands, middle % hands] <= place
                low, high = (middle + 1, high) if is_later else (low, middle)
            deal.models[seat] = low // hands
            put_hand(board, seat, reading.hands[seat, low % hands])
            if has_habits(low // hands):
                luck = draw(draw(key, -1 - seat), number)
                draw_habits(reading.beliefs[seat][MODELS:], luck, deal.habits[seat])


@compiled
def _move_in_deal(setup: Setup, arrays: GameArrays, deal: _Deal, moment: Moment) -> Bid:
    view, seat = view_at(setup, arrays, moment), moment.seat
    if len(deal.known.movers) and seat != deal.own_seat:
        return answer_to(setup, deal.known.movers, view)
    model = int(deal.models[seat])
    return modelled_move(view, deal.knowledge, model, deal.habits[seat], deal.choice)


@borrowing
def _add(view: View, board: Board, ending: Ending, weight: float, outlook: Floats) -> None:
    outlook[VALUE] += weight * reward_of(board.setup, board.arrays.dice_left, view.seat, ending)
    outlook[LOST] += weight * (ending.loser == view.seat)


@borrowing
def _add_ending(
    view: View, board: Board, moment: Moment, move: Bid, chance: float, outlook: Floats
) -> None:
    """Adds a call or a calza, by the chance that the count of the last bid is just reached."""
    quantity = moment.last.quantity
    _add(view, board, ending_of(moment, move, quantity), chance, outlook)
    _add(view, board, ending_of(moment, move, quantity - 1), 1 - chance, outlook)


@borrowing
def _add_call_of(
    bid: Bid, view: View, board: Board, reading: Reading, ending: Ending, outlook: Floats
) -> None:
    """Adds a bid that was called at once. The bystanders' dice played no part, so all count."""
    caller, stretch = ending.caller, view.faces + 1
    held = count_for(
        board.arrays.shown[caller * stretch : (caller + 1) * stretch], bid.face, view.wild
    )
    needed = max(bid.quantity - matches(view, bid.face) - held, 0)
    true = float(reading.bystanders_at_least[bid.face, needed])
    _add(view, board, Ending(caller, view.seat, caller, ending.bids, False), true, outlook)
    _add(view, board, Ending(caller, caller, view.seat, ending.bids, False), 1 - true, outlook)
    outlook[CALLED] += 1


def in_dice(view: View, value: float) -> float:
    """Rescales a value, so that the player's die is worth 1, and a rival's 1 over the rivals."""
    share = 1 / rivals_of(view)
    return value * (1 + share) + (-share if view.winner_sheds else share)
