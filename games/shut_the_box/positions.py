"""What follows from the rules alone: the legal sets, and the optimum from every position.

A position is the set of tiles that are open.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, kernel
from parlour.games.contract import Ints
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.view import Prospects

Floats = NDArray[np.float64]

EITHER = 0
"""In place of a number of dice: whichever allowed number is better."""
_PLAYABLE, _SCORE, _SHUT = range(3)


class Box(NamedTuple):
    tiles: int
    sides: int
    scores: Ints
    """What each position scores if the game ends there."""
    one_die_allowed: NDArray[np.bool_]
    sets: Ints
    """Every set that some roll can shut, in order of their sums."""
    starts: Ints
    """Where the sets for each roll start in `sets`."""
    ways: Ints
    """By number of dice and roll: in how many of sides² equally likely cases it comes up."""
    outlook: Floats
    """`Prospects`, by position and number of dice."""


@lru_cache(maxsize=16)
def box_for(rules: ShutTheBoxRules) -> Box:
    tiles, sides = rules.tiles, rules.sides
    positions = np.arange(2**tiles)
    totals = _scores(tiles, "sum")
    allowed = {
        "high_tiles_shut": positions < 2**sides,
        "total_6_or_less": totals <= 6,
        "never": positions < 0,
    }[rules.one_die]
    by_total = np.argsort(totals, kind="stable")
    by_total = by_total[np.bitwise_count(by_total) <= rules.most_tiles]
    starts = np.searchsorted(totals[by_total], np.arange(2 * sides + 2))
    ways = np.zeros((3, 2 * sides + 1), np.int64)
    ways[1, 1 : sides + 1] = sides
    ways[2, 2:] = np.convolve([1] * sides, [1] * sides)
    outlook = np.zeros((2**tiles, 3, len(Prospects._fields)))
    outlook[0, :, _SHUT] = 1
    scores = _scores(tiles, rules.scoring)
    box = Box(tiles, sides, scores, allowed, by_total[: starts[-1]], starts, ways, outlook)
    _work_back(box)
    return box


def _scores(tiles: int, scoring: str) -> Ints:
    scores = np.zeros(1, np.int64)
    for tile in range(1, tiles + 1):  # Each tile doubles the positions, and is their highest.
        shift = 10 ** len(str(tile)) if scoring == "digits" else 1
        scores = np.append(scores, scores * shift + (1 if scoring == "count" else tile))
    return scores


def as_set(tiles: Iterable[int]) -> int:
    return sum(1 << tile - 1 for tile in tiles)


def legal_sets(box: Box, position: int, roll: int) -> list[int]:
    sets = box.sets[box.starts[roll] : box.starts[roll + 1]].tolist()
    return [tiles for tiles in sets if tiles & position == tiles]


def scores_after(box: Box, position: int, roll: int) -> dict[int, float]:
    """Gives the mean score with best play after each legal set."""
    sets = legal_sets(box, position, roll)
    return {tiles: prospects(box, position - tiles, EITHER).score for tiles in sets}


@borrowing
def prospects(box: Box, position: int, dice: int) -> Prospects:
    outlook = box.outlook
    return Prospects(
        float(outlook[position, dice, _PLAYABLE]),
        float(outlook[position, dice, _SCORE]),
        float(outlook[position, dice, _SHUT]),
    )


@borrowing
def _best_play(box: Box, position: int, roll: int) -> Prospects:
    playable, score, shut = 0.0, float(box.scores[position]), 0.0
    for index in range(box.starts[roll], box.starts[roll + 1]):
        tiles = box.sets[index]
        if tiles & position == tiles:
            after = prospects(box, position - tiles, EITHER)
            playable, score, shut = 1.0, min(score, after.score), max(shut, after.shut)
    return Prospects(playable, score, shut)


@kernel
def _work_back(box: Box) -> None:
    """Fills in the outlook. Shutting tiles lowers a position's number, so lower ones come first."""
    outlook = box.outlook
    for position in range(1, len(box.scores)):
        for roll in range(1, 2 * box.sides + 1):
            best = _best_play(box, position, roll)
            for dice in range(1, 3):
                for figure in range(len(best)):
                    outlook[position, dice, figure] += box.ways[dice, roll] * best[figure]
        for figure in range(len(best)):
            # One division of a whole number of cases, so that equal chances are equal floats.
            one = outlook[position, 1, figure] = outlook[position, 1, figure] / box.sides**2
            two = outlook[position, 2, figure] = outlook[position, 2, figure] / box.sides**2
            better = min(one, two) if figure == _SCORE else max(one, two)
            outlook[position, EITHER, figure] = better if box.one_die_allowed[position] else two
