"""The cards that are on fire: which piles burn, and a rule that covers them."""

from parlour.games.compiler import PASS, compiled, rule
from parlour.games.the_game.cards import FAR, Cards
from parlour.games.the_game.moves import (
    PILES,
    TRICK,
    card_at,
    holds_trick,
    play,
    playable,
    smallest_gap,
)
from parlour.games.the_game.view import View

FIRE_CARDS = Cards(range(22, 78, 11))


@compiled
def is_burning(view: View, pile: int) -> bool:
    """Whether a pile's top is on fire."""
    return view.burning >> (pile & 3) & 1 == 1


@compiled
def must_cover(view: View, pile: int) -> bool:
    """Whether the game ends unless a card goes on this pile in this turn."""
    return view.due >> (pile & 3) & 1 == 1


@rule
def cover_fire(view: View) -> int:
    """Covers a burning pile with a trick or the nearest card.

    Those that are due come first, and of two the one that fewer cards fit.
    """
    if not view.burning:
        return PASS
    move, most_urgent = PASS, FAR
    for pile in PILES:
        fitting = len(playable(view, pile))
        urgency = fitting + 100 * (not must_cover(view, pile))
        if is_burning(view, pile) and fitting and urgency < most_urgent:
            step = TRICK if holds_trick(view, pile) else smallest_gap(view, view.hand, pile)
            move, most_urgent = play(card_at(view, step, pile), pile), urgency
    return move
