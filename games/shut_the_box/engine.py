"""Plays Shut the Box from a strategy's plan, and works out that plan's exact results.

A strategy is a pure function of the position, so it is asked once, when a position is first
reached, and its answers are kept. A failure thus belongs to the game that first got there.
"""

import math
from typing import NamedTuple

import numpy as np

from parlour.games.compiler import Answers, borrowing, compiled, kernel
from parlour.games.contract import IllegalMove, Ints
from parlour.games.shut_the_box.options import TILES_A_WORD, TURN_BITS
from parlour.games.shut_the_box.positions import EITHER, Box, Floats, prospects
from parlour.games.shut_the_box.view import ONE_DIE, RATE, Choice, Turn, listed
from parlour.games.streams import below, deal_stream, luck_stream

ask_rate = RATE.ask
ask_one_die = ONE_DIE.ask
Rater = Answers[Choice, float]
Roller = Answers[Turn, bool]
Picks = np.typing.NDArray[np.uint16]

_FIELDS = np.array(
    [sum(1 << TURN_BITS * (n - 1) for n in listed(tiles)) for tiles in range(2**TILES_A_WORD)]
)
"""For each set of a word's tiles, a 1 in each one's field of the history."""


class Plan(NamedTuple):
    """A strategy's answers so far."""

    dice: Ints
    """How many dice it rolls in each position, or 0 if it has not been asked."""
    starts: Ints
    """By position and roll, where its best-rated sets start in `picks`."""
    picks: Picks
    used: Ints
    """How much of `picks` is filled."""


def empty_plan(box: Box) -> Plan:
    positions = len(box.scores)
    # A set of n tiles is legal in one position out of 2**n.
    choices = int((positions >> np.bitwise_count(box.sets).astype(np.int64)).sum())
    return Plan(
        dice=np.zeros(positions, np.int64),
        starts=np.zeros((positions, len(box.starts)), np.int64),
        picks=np.zeros(choices, np.uint16),
        used=np.zeros(1, np.int64),
    )


class NoRating(IllegalMove):
    """A rating that is NaN. Raised with numbers and worded here, since text is slow to compile."""

    def __str__(self) -> str:
        tiles, position = map(listed, self.args)
        return f"rated shutting {tiles} out of {position} as NaN, which is not a number"


@compiled
def _refuse(tiles: int, position: int) -> None:
    raise NoRating(tiles, position)


@borrowing
def roll_dice(deal: int, turn: int, dice: int, sides: int) -> int:
    """The sum rolled on a turn. One die shows what the first of two would have."""
    first, second = 1 + below(deal, 2 * turn, sides), 1 + below(deal, 2 * turn + 1, sides)
    return first if dice == 1 else first + second


@borrowing
def _dice_wanted(box: Box, roller: Roller, position: int) -> int:
    one, two = prospects(box, position, 1), prospects(box, position, 2)
    turn = Turn(box.tiles, box.sides, position, one, two)
    return 1 if box.one_die_allowed[position] and ask_one_die(roller, 0, turn) else 2


@borrowing
def _best_rated(box: Box, rater: Rater, position: int, roll: int, picks: Picks, start: int) -> int:
    """Writes the legal sets that the strategy rates highest from `start`, and gives their end."""
    best, end = -math.inf, start
    for index in range(box.starts[roll], box.starts[roll + 1]):
        tiles = int(box.sets[index])
        if tiles & position != tiles:
            continue
        left = position - tiles
        after, score = prospects(box, left, EITHER), int(box.scores[left])
        choice = Choice(box.tiles, box.sides, position, roll, tiles, left, after, score)
        rating = ask_rate(rater, 0, choice)
        if math.isnan(rating):
            _refuse(tiles, position)
        if rating > best:
            best, end = rating, start
        if rating == best:
            picks[end] = tiles
            end += 1
    return end


@borrowing
def _pick(picks: Picks, start: int, end: int, luck: int, turn: int) -> int:
    return int(picks[start + below(luck, turn, end - start)])


@borrowing
def _study(box: Box, plan: Plan, rater: Rater, roller: Roller, position: int) -> None:
    """Asks the strategy how it plays a position."""
    dice, used = _dice_wanted(box, roller, position), plan.used[0]
    for roll in range(dice, dice * box.sides + 1):
        plan.starts[position, roll] = used
        used = _best_rated(box, rater, position, roll, plan.picks, used)
        plan.starts[position, roll + 1] = used
    plan.used[0], plan.dice[position] = used, dice


@kernel
def ask_for_move(
    box: Box, rater: Rater, roller: Roller, position: int, roll: int, luck: int, turn: int
) -> int:
    """Gives the set that the strategy shuts, or with a `roll` of 0 how many dice it rolls."""
    if not roll:
        return _dice_wanted(box, roller, position)
    picks = np.zeros(box.starts[roll + 1] - box.starts[roll], np.uint16)
    return _pick(picks, 0, _best_rated(box, rater, position, roll, picks, 0), luck, turn)


@kernel
def play_games(
    box: Box,
    plan: Plan,
    rater: Rater,
    roller: Roller,
    key: int,
    first: int,
    results: Ints,
    cursor: Ints,
) -> None:
    """Plays games from number `first`.

    `results` has rows for the score, the turns and the two words of the history.
    """
    for game in range(results.shape[1]):
        cursor[0] = first + game
        deal, luck = deal_stream(key, first + game), luck_stream(key, first + game)
        position, turn, low, high = len(box.scores) - 1, 0, 0, 0
        while position:
            if not plan.dice[position]:
                _study(box, plan, rater, roller, position)
            roll = roll_dice(deal, turn, plan.dice[position], box.sides)
            start, end = plan.starts[position, roll], plan.starts[position, roll + 1]
            if start == end:
                break
            tiles = _pick(plan.picks, start, end, luck, turn)
            position, turn = position - tiles, turn + 1
            low += turn * _FIELDS[tiles % len(_FIELDS)]
            high += turn * _FIELDS[tiles >> TILES_A_WORD]
        results[0, game], results[1, game] = box.scores[position], turn
        results[2, game], results[3, game] = low, high


@kernel
def work_forward(
    box: Box, plan: Plan, rater: Rater, roller: Roller, ranks: Ints, reach: Floats, ends: Floats
) -> None:
    """Carries chances down from the full box: `reach` by position and turn.

    `ends` is by turn and by the rank of the score, which `ranks` gives for each position.
    """
    for position in range(len(box.scores) - 1, 0, -1):
        for turn in range(box.tiles):
            if not reach[position, turn]:
                continue
            if not plan.dice[position]:
                _study(box, plan, rater, roller, position)
            dice = plan.dice[position]
            for roll in range(dice, dice * box.sides + 1):
                chance = reach[position, turn] * box.ways[dice, roll] / box.sides**2
                start, end = plan.starts[position, roll], plan.starts[position, roll + 1]
                if start == end:
                    ends[ranks[position], turn] += chance
                for index in range(start, end):
                    reach[position - int(plan.picks[index]), turn + 1] += chance / (end - start)
    for turn in range(box.tiles + 1):
        ends[0, turn] = reach[0, turn]
