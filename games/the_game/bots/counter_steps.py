"""The moves that a card counter can try, as the bits of one number.

A *step* is a card on a pile. Each pile has 16 steps, one for each card of the largest hand, in the
order in which it takes them. The piles follow each other in the order of the search. So the lowest
bit of a set of steps is the one to try first.
"""

from typing import Any, NamedTuple

from numba import int64
from numba.core import cgutils

from parlour.games.compiler import compiled, native
from parlour.games.contract import IllegalMove
from parlour.games.the_game.bots.counter_spots import EACH_PILE, ONE_PILE, top_of
from parlour.games.the_game.rules import FAR, PILES, TRICK, Cards, View, above, below, direction
from parlour.games.the_game.rules import highest, lowest, must_cover, slots_like, ten_higher
from parlour.games.the_game.rules import unseen

MOST_CARDS = 16
STEPS, _NUMBERS = MOST_CARDS * len(PILES), 128
by_step, by_number = slots_like(0, STEPS), slots_like(0, _NUMBERS)
_by_pile = slots_like(0, len(PILES))


class Steps(NamedTuple):
    """The steps of one hand. All that follows `of_card` is a set of them."""

    moves: list[int]
    """The move that each step stands for."""
    of_card: list[int]
    """The four steps of each card in hand, and none for any other number."""
    every: int
    rising: int
    """Those on the rising piles."""
    opening: int
    """Those after which the pile's trick is unseen."""
    forward: int
    """Those that go forward from where the piles stand."""
    tricks: int
    opened: int
    """Any one on each pile whose trick is unseen now."""


@compiled
def steps_of(view: View, hand: Cards, spots: int, moves: list[int], of_card: list[int]) -> Steps:
    """Numbers the steps of a hand, in the two lists that it is lent."""
    hidden, size, starts = unseen(view), len(hand), _by_pile()
    if len(view.hand) > MOST_CARDS:
        raise IllegalMove("counted cards for a hand of more than 16")
    _order_piles(view, starts)
    for number in range(_NUMBERS):
        of_card[number] = 0
    a, b, c, d = starts[0], starts[1], starts[2], starts[3]
    up, down, opening = 0, size - 1, 0
    for card in hand:
        rising, falling = (1 << a | 1 << b) << up, (1 << c | 1 << d) << down
        of_card[card] = rising | falling
        opening |= rising * (card + TRICK in hidden) | falling * (card - TRICK in hidden)
        moves[a + up], moves[b + up] = card << 8, card << 8 | 1
        moves[c + down], moves[d + down] = card << 8 | 2, card << 8 | 3
        up, down = up + 1, down - 1
    forward = tricks = opened = 0
    for pile in range(len(PILES)):
        top, start = top_of(spots, pile), starts[pile]
        trick = top + TRICK * direction(pile) & 127
        behind = len(hand - (above(top) if pile < 2 else below(top)))
        forward |= (1 << size) - (1 << behind) << start
        tricks |= of_card[trick] & ONE_PILE << start
        opened |= (trick in hidden) << start
    every, rising = ((1 << size) - 1) * EACH_PILE, ONE_PILE << a | ONE_PILE << b
    return Steps(moves, of_card, every, rising, opening, forward, tricks, opened)


@compiled
def _order_piles(view: View, starts: list[int]) -> None:
    """Gives each pile its first step.

    Any that must be covered come first, and then the cheapest: that prunes most, and the others
    answer each card before the dear ones go.
    """
    ranks = _by_pile()
    for pile in range(len(PILES)):
        skips = fewest_skips(view.hand, unseen(view), view.tops[pile], pile)
        ranks[pile] = (-2 if must_cover(view, pile) else skips) * len(PILES) + pile
    for pile in range(len(PILES)):
        starts[pile] = 0
        for other in range(len(PILES)):
            starts[pile] += MOST_CARDS * (ranks[other] < ranks[pile])


@compiled
def fewest_skips(hand: Cards, hidden: Cards, top: int, pile: int) -> int:
    """How many unseen cards the hand's nearest card would skip: -1 for a trick, 1000 for none."""
    ahead = above(top) if pile < 2 else below(top)
    short = below(lowest(hand & ahead)) if pile < 2 else above(highest(hand & ahead))
    skips = len(hidden & ahead & short) if hand & ahead else FAR
    return -1 if top + TRICK * direction(pile) in hand else skips


@compiled
def on_pile_of(step: int) -> int:
    """Gives all the steps on the same pile as this one."""
    return ONE_PILE << (step & -MOST_CARDS)


@compiled
def two_nearest(steps: int) -> int:
    """Keeps the first two steps on each pile.

    Taking 1 from a number clears its lowest bit. With its last bit set, no pile has to borrow.
    """
    others = steps & (steps | EACH_PILE << 15) - EACH_PILE
    return steps ^ others & (others | EACH_PILE << 15) - EACH_PILE


@compiled
def set_ups(steps: Steps, hand: Cards) -> int:
    """Gives the steps after which the same hand has a trick."""
    found = 0
    for card in hand & ten_higher(hand):
        found |= steps.of_card[card] & steps.rising | steps.of_card[card + TRICK] & ~steps.rising
    return found


def first_of(steps: int) -> int:
    """Gives the first step of a set that is not empty."""
    return (steps & -steps).bit_length() - 1


def count_of(steps: int) -> int:
    return steps.bit_count()


@native(first_of, int64, int64)
def _first_of(_context: Any, builder: Any, steps: Any) -> Any:
    return builder.cttz(steps, cgutils.true_bit)


@native(count_of, int64, int64)
def _count_of(_context: Any, builder: Any, steps: Any) -> Any:
    return builder.ctpop(steps)
