"""The Game's `simple` ruleset, restated as a plug-in. It makes the same moves, about as fast.

parlour compare the_game simple examples/the_game_restated.py:restated
"""

from parlour.games.the_game import (
    END_TURN,
    PASS,
    PILES,
    Cards,
    Ruleset,
    View,
    card_at,
    holds_trick,
    play,
    smallest_gap,
    unpaired,
)


def closest(view: View, cards: Cards, limit: int) -> int:
    """The play of these cards with the smallest gap, if that is within the limit."""
    least, chosen = limit + 1, 0
    for pile in PILES:
        gap = smallest_gap(view, cards, pile)
        if gap < least:
            least, chosen = gap, pile
    return play(card_at(view, least, chosen), chosen) if least <= limit else PASS


def jump_back(view: View) -> int:
    for pile in PILES:
        if holds_trick(view, pile):
            return play(card_at(view, -10, pile), pile)
    return PASS


def play_if_close(view: View, reach: int = 3) -> int:
    """Cards that are ten apart stay in hand, for a trick later."""
    return closest(view, unpaired(view.hand), reach)


def play_if_forced(view: View) -> int:
    if view.played_this_turn >= view.minimum:
        return END_TURN
    return closest(view, view.hand, 100)


restated = Ruleset(moves=[jump_back, play_if_close, play_if_forced])
