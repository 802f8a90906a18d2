"""Fits the models and habits to each rival, by the moves of the rounds whose dice were shown."""

import numpy as np

from parlour.games.compiler import borrowing, compiled, separate_helper
from parlour.games.liars_dice.bots import PROFILES_SIZE
from parlour.games.liars_dice.rivals.boards import Board, board_of, reopen
from parlour.games.liars_dice.rivals.habits import FIRST_HABIT_WEIGHTS, HABIT_STARTS, Floats
from parlour.games.liars_dice.rivals.models import FIRST_MODEL_WEIGHTS, MODELS, Knowledge
from parlour.games.liars_dice.rivals.models import chances_of_move
from parlour.games.liars_dice.rules import CALL, CALZA, MOST_PLAYERS, NOBODY, EarlierRound, View
from parlour.games.liars_dice.rules import earlier_bid, earlier_round, make_move, revealed

_FIRST_WEIGHTS = np.concatenate([FIRST_MODEL_WEIGHTS, FIRST_HABIT_WEIGHTS])
_GUESSES = len(_FIRST_WEIGHTS)
_STARTS = (0, *(MODELS + start for start in HABIT_STARTS))
"""The guesses about a rival are in groups, of each of which one is right: the models come first."""

_ROUNDS_STUDIED, _FITS = PROFILES_SIZE, PROFILES_SIZE + 1
"""Places in memory. The fits say for each seat how well each guess has explained its moves."""
MEMORY_SIZE = _FITS + MOST_PLAYERS * _GUESSES
_LEAST_FIT = 1e-5
"""No guess falls further behind the best of its group, as a person may change their ways."""
_ALIKE = 0.5
"""The chance that a rival plays as the others at the table do."""


@separate_helper
def beliefs_about(view: View, knowledge: Knowledge, rounds: int) -> Floats:
    """Gives for each seat the weights of the models and then of the habits, after so many rounds.

    It first studies those of the rounds that memory has not seen.
    """
    memory, players = knowledge.memory, len(view.dice_left)
    fits = memory[_FITS : _FITS + players * _GUESSES].reshape(players, _GUESSES)
    if not memory[_ROUNDS_STUDIED]:
        fits.fill(1.0)
    beliefs, board = _weighed(fits), board_of(view, 0, memory[:0])
    for number in range(int(memory[_ROUNDS_STUDIED]), rounds):
        ended = earlier_round(view, number)
        if ended.caller != NOBODY:
            _study(board, ended, number, view.seat, knowledge, beliefs, fits)
            beliefs = _weighed(fits)
    memory[_ROUNDS_STUDIED] = rounds
    return beliefs


@compiled
def _study(
    board: Board,
    ended: EarlierRound,
    number: int,
    own_seat: int,
    knowledge: Knowledge,
    beliefs: Floats,
    fits: Floats,
) -> None:
    """Multiplies each fit by the chance of the seat's moves. An unseen hand says nothing."""
    moment, hands = reopen(board, ended, number), np.zeros((1, ended.faces + 1), np.int64)
    for turn in range(len(ended.bids) + 1):
        seat, move = moment.seat, CALZA if ended.calza else CALL
        if turn < len(ended.bids):
            move = earlier_bid(ended, turn)[1]
        for face, count in enumerate(revealed(ended, seat)):
            hands[0, face] = count
        if seat != own_seat and not hands[0, 0]:
            found = np.ones(_GUESSES)
            by_habit = found[MODELS:]
            by_model = chances_of_move(
                board, moment, move, hands, knowledge, beliefs[seat], by_habit
            )
            for guess in range(_GUESSES):
                fits[seat, guess] *= by_model[guess, 0] if guess < MODELS else found[guess]
            _rescale(fits[seat])
        if move.quantity:
            moment = make_move(board.arrays, moment, move)


@borrowing
def _rescale(fits: Floats) -> None:
    for group in range(len(_STARTS) - 1):
        best = 0.0
        for guess in range(_STARTS[group], _STARTS[group + 1]):
            best = max(best, fits[guess])
        for guess in range(_STARTS[group], _STARTS[group + 1]):
            fits[guess] = max(fits[guess] / best, _LEAST_FIT)


@compiled
def _weighed(fits: Floats) -> Floats:
    """Weighs each guess by Bayes' rule. A part of its first weight is by the other seats' fits."""
    beliefs, together = np.empty(fits.shape), np.ones(_GUESSES)
    for seat in range(len(fits)):
        for guess in range(_GUESSES):
            together[guess] *= fits[seat, guess]
    for seat in range(len(fits)):
        own = beliefs[seat]
        for guess in range(_GUESSES):
            own[guess] = _FIRST_WEIGHTS[guess] * together[guess] / fits[seat, guess]
        _normalise(own)
        for guess in range(_GUESSES):
            first = _ALIKE * own[guess] + (1 - _ALIKE) * _FIRST_WEIGHTS[guess]
            own[guess] = first * fits[seat, guess]
        _normalise(own)
    return beliefs


@borrowing
def _normalise(weights: Floats) -> None:
    for group in range(len(_STARTS) - 1):
        total = 0.0
        for guess in range(_STARTS[group], _STARTS[group + 1]):
            total += weights[guess]
        for guess in range(_STARTS[group], _STARTS[group + 1]):
            weights[guess] /= total
