"""The Game's `simple`, as a user might restate it in a plug-in, with none of the built-in rules."""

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


def closest(view: View, cards: Cards, reach: int) -> int:
    move, least = PASS, reach + 1
    for pile in PILES:
        gap = smallest_gap(view, cards, pile)
        if gap < least:
            move, least = play(card_at(view, gap, pile), pile), gap
    return move


def choose(view: View, reach: int = 3) -> int:
    for pile in PILES:
        if holds_trick(view, pile):
            return play(card_at(view, -10, pile), pile)
    move = closest(view, unpaired(view.hand), reach)
    if move != PASS:
        return move
    if view.played_this_turn >= view.minimum:
        return END_TURN
    return closest(view, view.hand, 100)


simple_again = Ruleset(moves=[choose])
