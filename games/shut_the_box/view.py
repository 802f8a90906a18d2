"""What a strategy is asked. A set of tiles is an int, with bit n - 1 standing for tile n."""

from typing import NamedTuple

from parlour.games.compiler import Question, compiled
from parlour.games.shut_the_box.options import MOST_TILES


class Prospects(NamedTuple):
    """What lies ahead, each figure with the play that is best for it."""

    playable: float
    """The chance that the next roll can be played."""
    score: float
    """The lowest mean final score."""
    shut: float
    """The highest chance of shutting the box."""


class Choice(NamedTuple):
    """One legal way to play a roll, to be rated. The highest rating is played."""

    tiles: int
    """The number of tiles in the box."""
    sides: int
    open: int
    roll: int
    shut: int
    """The tiles that this choice shuts."""
    left: int
    """The tiles that it leaves open."""
    after: Prospects
    score: int = 0
    """What the tiles that it leaves would score, under the `scoring` in force."""


class Turn(NamedTuple):
    """A position in which the player may roll one die in place of two."""

    tiles: int
    sides: int
    open: int
    one_die: Prospects
    two_dice: Prospects


RATE = Question("rate", Choice, float)
ONE_DIE = Question("one_die", Turn, bool)


@compiled
def has(tiles: int, tile: int) -> bool:
    """Whether a set holds a tile."""
    return 1 <= tile <= MOST_TILES and (tiles >> (tile - 1)) & 1 == 1


@compiled
def count(tiles: int) -> int:
    """How many tiles a set holds."""
    found = 0
    for bit in range(MOST_TILES):
        found += (tiles >> bit) & 1
    return found


@compiled
def total(tiles: int) -> int:
    """The sum of a set's tiles."""
    found = 0
    for bit in range(MOST_TILES):
        found += ((tiles >> bit) & 1) * (bit + 1)
    return found


@compiled
def highest(tiles: int) -> int:
    """A set's highest tile, or 0 if it is empty."""
    tile = MOST_TILES
    while tile and not has(tiles, tile):
        tile -= 1
    return tile


def listed(tiles: int) -> list[int]:
    return [tile for tile in range(1, MOST_TILES + 1) if has(tiles, tile)]
