"""The models of a rival: how likely each is to make a move with each hand, and how each plays."""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import Memory, PolicyTables, Weights, borrowing, compiled
from parlour.games.compiler import separate_kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.bots import JUMP, best_move, profile_the_rivals, read_the_table
from parlour.games.liars_dice.bots import weigh_bids, weigh_by_profiles
from parlour.games.liars_dice.learning import LEAST_PLAYED, Choice, choice_for, move_at, policy_at
from parlour.games.liars_dice.rivals.boards import Board, put_hand
from parlour.games.liars_dice.rivals.habits import Floats, chance_by_habits, move_by_habits
from parlour.games.liars_dice.rules import Bid, Moment, View, count_for, in_game, view_at
from parlour.games.liars_dice.solving import chance_on, has_solve, page_for, play_the_solution
from parlour.games.nets import pick
from parlour.games.streams import uniform

NET, SOLVE, _READER, _PROFILER, _HABITS = range(5)
"""The bots that models are made of. `SOLVE` plays as `NET` does in a round that has no solve."""
_BOTS = (NET, SOLVE, _READER, _PROFILER, _HABITS, NET, _PROFILER)
_HABIT_SHARES = (0.0, 0.0, 0.0, 0.0, 1.0, 0.35, 0.35)
"""A model is a bot that makes some share of its moves by habit. The first five are the bots."""
FIRST_MODEL_WEIGHTS = np.array([0.2, 0.15, 0.04, 0.04, 0.35, 0.15, 0.07])
MODELS = len(_BOTS)

_SLIP = 1e-3
"""The least chance of any move, so that one odd bid rules out no hand and no model."""
_FEWEST_TRIES, _ALL_TRIES = 4, 100
"""How often a bot that bluffs is asked about each hand, and about all the hands together."""
_PULL, _TRUST, _SUSPICION, _BLUFF = (each.default for each in read_the_table.parameters.values())
_PROFILERS_BLUFF = profile_the_rivals.parameters["bluff"].default
_PROFILING = tuple(p.default for key, p in profile_the_rivals.parameters.items() if key != "bluff")

net_policy = separate_kernel(policy_at)


class Knowledge(NamedTuple):
    """What a search goes by, besides the view."""

    weights: Weights
    tables: PolicyTables
    memory: Memory
    """It begins with the profiles that `profiler` would have made by now."""


@borrowing
def has_habits(model: int) -> bool:
    return _HABIT_SHARES[model] > 0


@separate_kernel
def modelled_move(
    view: View, knowledge: Knowledge, model: int, habits: Ints, choice: Choice
) -> Bid:
    """Draws the move of a player who has this model and these habits."""
    bot = _HABITS if uniform(view.luck, -9) < _HABIT_SHARES[model] else _BOTS[model]
    if bot == _HABITS:
        return move_by_habits(view, habits)
    if bot in (_READER, _PROFILER):
        return _readers_move(bot, view, _weighed_by(bot, view, knowledge.memory))
    if bot == SOLVE and has_solve(view, knowledge.tables):
        return play_the_solution(view, knowledge.tables)
    chances = net_policy(view, knowledge.weights, choice)
    return move_at(choice, pick(chances, uniform(view.luck, 0), LEAST_PLAYED))


@separate_kernel
def chances_of_move(
    board: Board,
    moment: Moment,
    move: Bid,
    hands: Ints,
    knowledge: Knowledge,
    beliefs: Floats,
    fits: Floats,
) -> Floats:
    """Gives the chance of a move by model and hand. A model with no weight is left out.

    `beliefs` has the weights of the models and then of the habits. `fits` gets the habits' chances
    with the last hand.
    """
    view = view_at(board.setup, board.arrays, moment)  # It shows whichever hand is put there.
    is_solved, is_needed = has_solve(view, knowledge.tables), np.zeros(_HABITS + 1, np.bool_)
    for model in range(MODELS):
        is_needed[_bot_of(model, is_solved)] |= beliefs[model] > 0
        is_needed[_HABITS] |= beliefs[model] > 0 and has_habits(model)
    by_bot, choice = np.zeros((_HABITS + 1, len(hands))), choice_for(view.faces)
    for bot in (_READER, _PROFILER):
        if is_needed[bot]:
            _ask_reader(bot, board, moment, move, hands, knowledge.memory, by_bot[bot])
    page = page_for(view, knowledge.tables) if is_solved else 0
    for hand in range(len(hands)):
        put_hand(board, moment.seat, hands[hand])
        if is_needed[NET]:
            by_bot[NET, hand] = _chance_by_net(view, move, knowledge.weights, choice)
        if is_needed[SOLVE]:
            by_bot[SOLVE, hand] = chance_on(page, view, knowledge.tables, move)
        if is_needed[_HABITS]:
            by_bot[_HABITS, hand] = chance_by_habits(view, move, beliefs[MODELS:], fits)
    chances = np.empty((MODELS, len(hands)))
    for model in range(MODELS):
        bot, share = _bot_of(model, is_solved), _HABIT_SHARES[model]
        for hand in range(len(hands)):
            chance = (1 - share) * by_bot[bot, hand] + share * by_bot[_HABITS, hand]
            chances[model, hand] = chance + _SLIP
    return chances


@borrowing
def _bot_of(model: int, is_solved: bool) -> int:
    return NET if model == SOLVE and not is_solved else _BOTS[model]


@separate_kernel
def _readers_move(bot: int, view: View, weighed: Floats) -> Bid:
    return best_move(view, weighed, _BLUFF if bot == _READER else _PROFILERS_BLUFF)


@separate_kernel
def _weighed_by(bot: int, view: View, memory: Memory) -> Floats:
    if bot == _PROFILER:
        return weigh_by_profiles(view, memory, *_PROFILING)
    return weigh_bids(view, _PULL, np.full(len(view.dice_left), _TRUST), _SUSPICION, JUMP)


@compiled
def _chance_by_net(view: View, move: Bid, weights: Weights, choice: Choice) -> float:
    """A move that is too unlikely for `learned` keeps a little, for the sake of other nets."""
    chances, highest, chance = net_policy(view, weights, choice), 0.0, 0.0
    for row in range(len(chances)):
        highest = max(highest, chances[row])
        chance += chances[row] * (move_at(choice, row) == move)
    return chance if chance >= LEAST_PLAYED * highest else chance / 10


@compiled
def _ask_reader(
    bot: int, board: Board, moment: Moment, move: Bid, hands: Ints, memory: Memory, chances: Floats
) -> None:
    """Fills in each hand's chance of a move.

    A reader weighs the bids on a face by its matches for that face alone. So they are weighed once
    for each number of matches, with a hand of that many wild dice, and not once for each hand.
    """
    setup, arrays = board
    view, wilds = view_at(setup, arrays, moment), np.zeros(setup.faces + 1, np.int64)
    by_matches = np.empty((arrays.dice_left[moment.seat] + 1, setup.faces + 1, JUMP + 2, 3))
    for held in range(len(by_matches)):
        wilds[view.wild] = held
        put_hand(board, moment.seat, wilds)
        weighed = _weighed_by(bot, view, memory)
        for face in range(setup.faces + 1):
            _copy(weighed[face], by_matches[held, face])
    tries = max(_FEWEST_TRIES, _ALL_TRIES // len(hands))
    for hand in range(len(hands)):
        put_hand(board, moment.seat, hands[hand])
        for face in range(setup.faces + 1):
            held = count_for(view.hand, face or view.last.face, view.wild)
            _copy(by_matches[held, face], weighed[face])
        for game in range(hand * tries, (hand + 1) * tries):
            lucky = view_at(setup, arrays, in_game(game, moment))
            chances[hand] += (_readers_move(bot, lucky, weighed) == move) / tries


@borrowing
def _copy(source: Floats, target: Floats) -> None:
    """Numba takes seconds to compile an assignment of one array to another."""
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]
