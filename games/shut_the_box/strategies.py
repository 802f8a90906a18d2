"""How a strategy is put together, and the built-in ones.

`random`, `shortest`, `longest` and `greedy` are the rules of thumb in Vincent Knight's study.
"""

from collections.abc import Callable
from typing import Concatenate

from parlour.games.compiler import Strategy, about_of, compiled, rule
from parlour.games.shut_the_box.options import MOST_TILES
from parlour.games.shut_the_box.view import ONE_DIE, RATE, Choice, Turn, count, total


@rule
def one_die_if_likelier(turn: Turn) -> bool:
    """Rolls one die when that is strictly likelier to give a roll that can be played."""
    return turn.one_die.playable > turn.two_dice.playable


class Policy(Strategy):
    """A Shut the Box strategy. Both functions must give the same answer to the same view.

    `rate` rates each legal set: the highest is shut, and ties are broken uniformly. `one_die` says
    whether to roll one die, where the rules allow it.
    """

    def __init__(
        self,
        rate: Callable[Concatenate[Choice, ...], float],
        *,
        one_die: Callable[Concatenate[Turn, ...], bool] = one_die_if_likelier,
        about: str = "",
    ) -> None:
        super().__init__({RATE: [rate], ONE_DIE: [one_die]}, about=about or about_of(rate))


@rule
def any_set(choice: Choice) -> float:
    """Shuts any legal set, uniformly."""
    return 0


@rule
def fewest_tiles(choice: Choice) -> float:
    """Shuts the fewest tiles."""
    return -count(choice.shut)


@rule
def most_tiles(choice: Choice) -> float:
    """Shuts the most tiles."""
    return count(choice.shut)


@rule
def likeliest_next_roll(choice: Choice) -> float:
    """Leaves the best chance of playing the next roll; ties go to the highest tiles."""
    # Sets compare as numbers by their highest tiles, and so scaled are below any gap in chances.
    return choice.after.playable + choice.shut / 2**30


@rule
def lowest_mean_score(choice: Choice) -> float:
    """Plays for the lowest mean score, exactly."""
    return -choice.after.score


@rule
def one_die_if_lower_score(turn: Turn) -> bool:
    return turn.one_die.score < turn.two_dice.score


@rule
def likeliest_shut(choice: Choice) -> float:
    """Plays for the highest chance of shutting the box, exactly."""
    return choice.after.shut


@rule
def one_die_if_likelier_shut(turn: Turn) -> bool:
    return turn.one_die.shut > turn.two_dice.shut


@compiled
def card_rating(tiles: int) -> float:
    """Rates a set as the card does. Sets compare as numbers by their highest tiles."""
    return -count(tiles) + tiles / (1 << MOST_TILES)


@rule
def fewest_and_highest(choice: Choice) -> float:
    """Keeps to the page that `parlour card` prints: the fewest tiles, and then the highest."""
    return card_rating(choice.shut)


@rule
def one_die_if_it_can_do(turn: Turn) -> bool:
    return total(turn.open) <= turn.sides


STRATEGIES = {
    "random": Policy(any_set),
    "shortest": Policy(fewest_tiles),
    "longest": Policy(most_tiles),
    "greedy": Policy(likeliest_next_roll),
    "optimal_score": Policy(lowest_mean_score, one_die=one_die_if_lower_score),
    "optimal_shut": Policy(likeliest_shut, one_die=one_die_if_likelier_shut),
    "card": Policy(fewest_and_highest, one_die=one_die_if_it_can_do),
}
