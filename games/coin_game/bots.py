"""How a strategy is put together, and the moves of the bots that need no solve."""

from collections.abc import Callable
from typing import Annotated, Concatenate

import numpy as np
from annotated_types import Interval

from parlour.games.coin_game.view import GUESS, HIDE, Hiding, View, highest_possible, is_free
from parlour.games.compiler import Strategy, about_of, borrowing, compiled, rule
from parlour.games.streams import below

_ROUNDING = 1e-12


@rule
@borrowing
def hide_at_random(hiding: Hiding) -> int:
    return below(hiding.luck, 0, hiding.coins + 1)


class Bot(Strategy):
    """A Spoof strategy: `guess` names a total, and `hide` a number of coins."""

    def __init__(
        self,
        guess: Callable[Concatenate[View, ...], int],
        *,
        hide: Callable[Concatenate[Hiding, ...], int] = hide_at_random,
        about: str = "",
    ) -> None:
        super().__init__({HIDE: [hide], GUESS: [guess]}, about=about or about_of(guess))


@rule
@borrowing
def guess_at_random(view: View) -> int:
    """Guesses any free total that its hand allows."""
    free = 0
    for total in range(view.hand, highest_possible(view) + 1):
        free += is_free(view, total)
    # There is always one: the hand allows more totals than there are other players.
    total, left = view.hand - 1, below(view.luck, 0, free)
    while left >= 0:
        total += 1
        left -= is_free(view, total)
    return total


@borrowing
def _middle_totals(view: View) -> tuple[int, int]:
    """The free totals nearest to the middle of those possible: two that tie, or one twice."""
    twice_the_middle = view.hand + highest_possible(view)
    low, high = twice_the_middle // 2, (twice_the_middle + 1) // 2
    while True:
        is_low_free, is_high_free = is_free(view, low), is_free(view, high)
        if is_low_free or is_high_free:
            return low if is_low_free else high, high if is_high_free else low
        low, high = low - 1, high + 1


@borrowing
def likeliest_total(view: View) -> int:
    """The likeliest free total if the other hands are uniform. Ties are broken at random.

    One such hand makes all totals alike. More make a total the likelier, the nearer the middle.
    """
    if view.players_left == 2:
        return guess_at_random(view)
    low, high = _middle_totals(view)
    return high if below(view.luck, 0, 2) else low


@rule
@borrowing
def guess_the_likeliest(view: View) -> int:
    """Guesses the likeliest free total, taking the other hands as uniform."""
    return likeliest_total(view)


@rule
def read_the_guesses(view: View, noise: Annotated[float, Interval(ge=0.001, le=1)] = 0.1) -> int:
    """Guesses the likeliest free total, after reading earlier guesses as those of `likeliest`.

    `noise` is the share of guesses that are taken to say nothing.
    """
    sums = weigh_sums(view, noise)
    best, best_chance, ties = 0, -1.0, 0
    for held in range(len(sums)):
        if is_free(view, view.hand + held) and sums[held] > best_chance * (1 - _ROUNDING):
            ties = 1 if sums[held] > best_chance * (1 + _ROUNDING) else ties + 1
            if below(view.luck, held, ties) == 0:
                best, best_chance = view.hand + held, sums[held]
    return best


@compiled
def weigh_sums(view: View, noise: float) -> np.typing.NDArray[np.float64]:
    """How likely each sum of the other hands is, in proportion."""
    sums = np.zeros(highest_possible(view) - view.hand + 1)
    sums[0] = 1
    for place in range(view.players_left - 1):
        _add_hand(view, place, noise, sums)
    return sums


@compiled
def _add_hand(view: View, place: int, noise: float, sums: np.typing.NDArray[np.float64]) -> None:
    """Adds another player's hand to the weights of the sums so far."""
    before = sums[: place * view.coins + 1].copy()
    sums[: len(before)] = 0
    for hand in range(view.coins + 1):
        weight = _chance_of_guess(view, place, hand, noise) if place < len(view.guesses) else 1.0
        for held in range(len(before)):
            sums[held + hand] += before[held] * weight


@borrowing
def _chance_of_guess(view: View, place: int, hand: int, noise: float) -> float:
    """That the player in an earlier place would have guessed as they did with this hand."""
    guess, left = view.guesses[place], view.players_left
    theirs = View(view.seat, hand, view.guesses[:place], left, view.coins, view.round, 0)
    if left == 2:
        chance = (hand <= guess <= highest_possible(theirs)) / (view.coins + 1)
    else:
        low, high = _middle_totals(theirs)
        chance = (int(guess == low) + int(guess == high)) / 2
    return float((1 - noise) * chance + noise / (left * view.coins + 1 - place))
