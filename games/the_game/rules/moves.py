"""Moves, and what can be read off the piles."""

from parlour.games.compiler import PASS as PASS, compiled
from parlour.games.contract import IllegalMove
from parlour.games.the_game.rules.cards import ALL_CARDS, HIGHEST_CARD, LOWEST_CARD, Cards, above
from parlour.games.the_game.rules.cards import below, highest, lowest, only, ten_higher, ten_lower
from parlour.games.the_game.rules.view import View

PILES = (0, 1, 2, 3)
TRICK = -10
"""The gap of a trick."""
FIRE_CARDS = Cards(range(22, 78, 11))
END_TURN = -2
"""The move that ends a turn."""


@compiled
def play(card: int, pile: int) -> int:
    """The move that puts a card on a pile."""
    if not LOWEST_CARD <= card <= HIGHEST_CARD:
        raise IllegalMove("played a card that is not one of 2 to 99")
    if not 0 <= pile < len(PILES):
        raise IllegalMove("played on a pile that is not one of 0 to 3")
    return card << 8 | pile


@compiled
def card_of(move: int) -> int:
    return move >> 8


@compiled
def pile_of(move: int) -> int:
    return move & 255


@compiled
def direction(pile: int) -> int:
    """1 for a rising pile and -1 for a falling one."""
    return 1 - (pile & 2)


@compiled
def gap(view: View, card: int, pile: int) -> int:
    """How far a card would move a pile forward. It may be played if that is positive, or -10."""
    return (card - view.tops[pile]) * direction(pile)


@compiled
def card_at(view: View, gap: int, pile: int) -> int:
    """The number that lies so far ahead of a pile's top."""
    return view.tops[pile] + gap * direction(pile)


@compiled
def ahead(view: View, pile: int) -> Cards:
    """All cards that could go forward on a pile, wherever they are."""
    return above(view.tops[pile]) if direction(pile) > 0 else below(view.tops[pile])


@compiled
def playable(view: View, pile: int) -> Cards:
    """The cards in hand that may go on a pile."""
    return view.hand & (ahead(view, pile) | only(card_at(view, TRICK, pile)))


@compiled
def holds_trick(view: View, pile: int) -> bool:
    return card_at(view, TRICK, pile) in view.hand


@compiled
def smallest_gap(view: View, cards: Cards, pile: int) -> int:
    """The smallest forward gap of these cards on a pile. It is over 100 if none goes forward."""
    forward = cards & ahead(view, pile)
    return gap(view, lowest(forward) if direction(pile) > 0 else highest(forward), pile)


@compiled
def between(one: int, other: int) -> Cards:
    """All cards strictly between two numbers, given in either order."""
    return above(max(min(one, other), 0)) & below(max(one, other, 0))


@compiled
def unpaired(cards: Cards) -> Cards:
    """Those of the cards that are not 10 away from another of them."""
    return cards - ten_higher(cards) - ten_lower(cards)


@compiled
def unseen(view: View) -> Cards:
    """The cards in the deck and in the other hands."""
    return ALL_CARDS - view.played - view.hand


@compiled
def is_burning(view: View, pile: int) -> bool:
    """Whether a pile's top is on fire."""
    return view.burning >> (pile & 3) & 1 == 1


@compiled
def must_cover(view: View, pile: int) -> bool:
    """Whether the game ends unless a card goes on this pile in this turn."""
    return view.due >> (pile & 3) & 1 == 1
