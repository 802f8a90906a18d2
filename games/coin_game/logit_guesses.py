"""How the coin game is guessed at a temperature, given the chances of everyone's hands.

With `payoff = "win"` a guess is worth the chance that it is the total, whatever is guessed later.
So all that a turn needs of the past is the chance of each sum of the earlier hands.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, compiled, exp
from parlour.games.contract import SLIP

Floats = NDArray[np.float64]
_LOWEST_POWER = -700.0


class Guessing(NamedTuple):
    """The turns of one line of guesses. Each array but the last two has a row for each seat."""

    hands: Floats
    """The chance of each hand."""
    later: Floats
    """The chance of each sum of the later seats' hands."""
    earlier: Floats
    """The chance of each sum of the earlier seats' hands, given their guesses."""
    others: Floats
    """The chance of each sum of all hands but the seat's own."""
    chances: Floats
    """[seat, hand, total]: the chance of each guess."""
    weights: Floats
    is_taken: NDArray[np.bool_]
    temperature: float


@compiled
def guessing_for(hand_chances: Floats, temperature: float) -> Guessing:
    players, hands = hand_chances.shape
    totals = players * (hands - 1) + 1
    line = Guessing(
        np.zeros((players, hands)),
        np.zeros((players, totals)),
        np.zeros((players, totals)),
        np.zeros((players, totals)),
        np.zeros((players, hands, totals)),
        np.zeros(totals),
        np.zeros(totals, np.bool_),
        temperature,
    )
    line.earlier[0, 0] = line.later[players - 1, 0] = 1
    for seat in range(players - 1, -1, -1):
        for hand in range(hands):
            line.hands[seat, hand] = max(hand_chances[seat, hand], SLIP)
            for total in range(totals - hand if seat else 0):
                line.later[seat - 1, total + hand] += (
                    line.later[seat, total] * line.hands[seat, hand]
                )
    return line


@borrowing
def work_out_turn(line: Guessing, seat: int) -> None:
    """Sets the seat's `others` and `chances`. No hand guesses a total that it rules out."""
    players, hands, totals = line.chances.shape
    coins, sums, top = hands - 1, totals - hands + 1, 0.0
    for held in range(sums):
        chance = 0.0
        for before in range(
            max(0, held - (players - 1 - seat) * coins), min(held, seat * coins) + 1
        ):
            chance += line.earlier[seat, before] * line.later[seat, held - before]
        line.others[seat, held], top = chance, max(top, chance)
    _weigh(line, seat, sums, top)
    for hand in range(hands):
        weight = best = 0.0
        for held in range(sums):
            if not line.is_taken[hand + held]:
                weight += line.weights[held]
                best = max(best, line.others[seat, held])
        if not 1e-200 < weight < 1e200:  # The weights serve every hand until they are out of range.
            _weigh(line, seat, sums, best)
            weight = 0.0
            for held in range(sums):
                weight += 0.0 if line.is_taken[hand + held] else line.weights[held]
        for held in range(sums):
            is_free = not line.is_taken[hand + held]
            line.chances[seat, hand, hand + held] = line.weights[held] / weight if is_free else 0.0


@borrowing
def _weigh(line: Guessing, seat: int, sums: int, top: float) -> None:
    for held in range(sums):
        power = (line.others[seat, held] - top) / line.temperature
        line.weights[held] = exp(min(power, -_LOWEST_POWER)) if power > _LOWEST_POWER else 0.0


@borrowing
def chance_of_guess(line: Guessing, seat: int, guess: int) -> float:
    chance = 0.0
    for hand in range(line.hands.shape[1]):
        chance += line.hands[seat, hand] * max(line.chances[seat, hand, guess], SLIP)
    return chance


@borrowing
def hear_guess(line: Guessing, seat: int, guess: int) -> None:
    """Takes a guess, and sets the next seat's `earlier` by what it says of the hand."""
    hands, whole = line.hands.shape[1], chance_of_guess(line, seat, guess)
    line.is_taken[guess] = True
    for total in range((seat + 1) * (hands - 1) + 1):
        line.earlier[seat + 1, total] = 0
    for hand in range(hands):
        held = line.hands[seat, hand] * max(line.chances[seat, hand, guess], SLIP) / whole
        for before in range(seat * (hands - 1) + 1):
            line.earlier[seat + 1, before + hand] += line.earlier[seat, before] * held


@borrowing
def follow(line: Guessing, guesses: NDArray[np.int64]) -> None:
    """Works out the turn after these guesses."""
    for seat in range(len(guesses)):
        work_out_turn(line, seat)
        hear_guess(line, seat, guesses[seat])
    work_out_turn(line, len(guesses))
