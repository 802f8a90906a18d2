"""What may be said at the table: for each pile one of four levels, and "I am stuck".

Each pile has four bits, of which level n sets the lowest n. So joining signals with `|` keeps the
highest level that was given for each pile.
"""

from parlour.games.compiler import compiled
from parlour.games.contract import IllegalMove
from parlour.games.the_game.rules.moves import PILES
from parlour.games.the_game.rules.view import View

SILENT, BAD_MOVE, GOOD_MOVE, CLAIM = range(4)
STUCK = 1 << 16


@compiled
def signal(pile: int, level: int) -> int:
    """Says a level from 0 to 3 about a pile."""
    if not (0 <= pile < len(PILES) and SILENT <= level <= CLAIM):
        raise IllegalMove("signalled a pile or a level that is not one of 0 to 3")
    return (1 << level) - 1 << 4 * pile


@compiled
def level_of(signals: int, pile: int) -> int:
    """The level that signals give a pile."""
    bits = signals >> 4 * (pile & 3)
    return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1)


@compiled
def loudest(view: View, pile: int) -> int:
    """The highest level that anyone gives a pile."""
    _, first, second, third, fourth = view.signals
    return level_of(first | second | third | fourth, pile)


@compiled
def allowed(signals: int) -> int:
    """Rounds any number to signals, so that nothing more can be smuggled in its bits."""
    return signals & (STUCK | 0x7777) | signals >> 1 & 0x3333 | signals >> 2 & 0x1111
