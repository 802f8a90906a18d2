"""`Cards` and the helpers mean the same compiled, interpreted, and as Python sets."""

import numba
import pytest
from hypothesis import given, settings, strategies as st
from the_game_tables import view_of

from parlour.games.the_game import PILES, Cards, ahead, between, gap, highest, holds_trick, lowest
from parlour.games.the_game import only, playable, smallest_gap, unpaired, unseen
from parlour.games.the_game.rules.cards import mirrored

DECK = set(range(2, 100))
cards = st.sets(st.sampled_from(sorted(DECK)))
numbers = st.integers(-3, 130) | st.integers(-(2**63), 2**63 - 1)


def operations(one, other, number, limit):
    total, rest = 0, one
    for card in one:
        total = total % 1000 * 3 + card
    rest -= other
    return (
        (one & other, one | other, rest, only(number), between(number, limit)),
        (unpaired(one), mirrored(one)),
        (number in one, one == other, one != other, not one, bool(one)),
        (len(one), lowest(one), highest(one), total),
    )


compiled_operations = numba.njit(operations)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(cards, cards, numbers, numbers)
def test_cards_are_sets(one, other, number, limit):
    total = 0
    for card in sorted(one):
        total = total % 1000 * 3 + card
    inside = {card for card in DECK if min(number, limit) < card < max(number, limit)}
    single = {card for card in one if not {card - 10, card + 10} & one}
    expected = (
        tuple(map(Cards, (one & other, one | other, one - other, {number} & DECK, inside))),
        (Cards(single), Cards(101 - card for card in one)),
        (number in one, one == other, one != other, not one, bool(one)),
        (len(one), min(one, default=1000), max(one, default=-1000), total),
    )
    assert operations(Cards(one), Cards(other), number, limit) == expected
    assert compiled_operations(Cards(one), Cards(other), number, limit) == expected


def test_only_real_cards_make_a_set():
    with pytest.raises(ValueError, match="cards run from 2 to 99, got 100"):
        Cards([5, 100])


def test_reading_the_piles():
    view = view_of([15, 30, 70], tops=(25, 95, 60, 4), played=[25, 95, 60, 4])
    assert [list(playable(view, pile)) for pile in PILES] == [[15, 30, 70], [], [15, 30, 70], []]
    assert [holds_trick(view, pile) for pile in PILES] == [True, False, True, False]
    assert [gap(view, 30, pile) for pile in PILES] == [5, -65, 30, -26]
    assert [min(smallest_gap(view, view.hand, pile), 101) for pile in PILES] == [5, 101, 30, 101]
    assert (list(ahead(view, 1)), list(ahead(view, 3))) == ([96, 97, 98, 99], [2, 3])
    assert set(unseen(view)) == DECK - {15, 30, 70, 25, 95, 60, 4}


def test_a_pile_that_does_not_exist_is_an_error_in_compiled_code():
    with pytest.raises(IndexError):
        numba.njit(lambda view, pile: gap(view, 50, pile))(view_of([50]), 4)
