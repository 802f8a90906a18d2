"""Where the piles stand among the unplayed cards, as one number.

A pile's *spot* has two bytes: how many unplayed cards are below its top, and the top itself. So
spots compare as their tops do. The four lie side by side, and a card moves them all at once.
"""

from parlour.games.compiler import compiled
from parlour.games.the_game.rules import PILES, Cards, Tops, above, below

ONE_PILE, EACH_PILE = 0xFFFF, 0x0001_0001_0001_0001
"""Of a number that has 16 bits for each pile: all those of the first, and the lowest of each."""


@compiled
def spots_of(tops: Tops, unplayed: Cards) -> int:
    spots = 0
    for pile in range(len(PILES)):
        top = tops[pile]
        lower = unplayed - above(top) if pile < 2 else unplayed & below(top)
        spots |= (len(lower) << 8 | top) << 16 * pile
    return spots


@compiled
def top_of(spots: int, pile: int) -> int:
    return spots >> 16 * pile & 127


@compiled
def after_playing(spots: int, move: int, unplayed: Cards) -> int:
    """Gives the spots once a card is on its pile, and so is no longer below any top."""
    card, shift = move >> 8 & 127, 16 * (move & 3)
    played = len(unplayed & below(card)) << 8 | card
    # A pile's spare highest bit outlasts the subtraction only if the pile is above the card.
    is_above = (spots | EACH_PILE << 15) - played * EACH_PILE >> 15 & EACH_PILE
    return spots - (is_above << 8) & ~(ONE_PILE << shift) | played << shift


@compiled
def in_order(spots: int) -> Tops:
    """Gives the rising piles' spots and then the falling ones', each with the one behind first.

    Of two piles that run the same way, the one behind takes every card that the leader takes.
    """
    a, b, c, d = spots & ONE_PILE, spots >> 16 & ONE_PILE, spots >> 32 & ONE_PILE, spots >> 48
    return min(a, b), max(a, b), max(c, d), min(c, d)
