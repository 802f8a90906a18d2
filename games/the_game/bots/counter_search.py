"""The card counter's search over the ways to finish a turn."""

from math import inf
from typing import NamedTuple

from parlour.games.compiler import compiled
from parlour.games.the_game.bots.counter_pricing import FireWeights, Weights, fire_price, price
from parlour.games.the_game.rules import END_TURN, FAR, NO_CARDS, PILES, SLOTS, TRICK, Cards, Tops
from parlour.games.the_game.rules import View, above, below, between, card_at, card_of, direction
from parlour.games.the_game.rules import highest, holds_trick, int_slots, lowest, must_cover, only
from parlour.games.the_game.rules import pile_of, play, slots_like, smallest_gap, ten_higher
from parlour.games.the_game.rules import ten_lower, unseen

MAX_DEPTH = 6
"""A line has at most 64 continuations, so the lines that wait at this depth fit the slots."""
_SHORT_TURN = 1e9
"""The price of each card by which a line falls short of the minimum, and of each fire it misses."""
_DISCOUNTED_SKIPS = 6

ByPile = tuple[float, float, float, float]


class Terms(NamedTuple):
    """What a line earns and pays beyond the price of where it ends."""

    each_card: float
    going_out: float
    last_draw: float
    touching: ByPile
    """For playing on a pile at all."""
    skipping: ByPile
    """For taking a pile past an unseen card."""
    discount: ByPile
    """Off each of the first few unseen cards that a pile is taken past."""
    fire: FireWeights


class Line(NamedTuple):
    """Some cards played in thought."""

    hand: Cards
    tops: Tops
    length: int
    first_move: int
    place: int
    """Where its last pile stands in the order of piles. It goes on there or later."""


_line_slots = slots_like(Line(NO_CARDS, (0, 0, 0, 0), 0, 0, 0))


@compiled
def cheapest_line(
    view: View, weights: Weights, terms: Terms, depth: int, slack: float, first: int
) -> tuple[Line, float]:
    """The cheapest line of up to `depth` cards and any tricks that follow, with its cost.

    It begins with the move `first`, unless that is `PASS`.

    Plays on different piles commute, so a line visits the piles in one order. A line that costs
    `slack` more than the best so far is only continued by a trick.
    """
    hidden = unseen(view)
    needed = min(view.minimum - view.played_this_turn, depth)
    order, waiting = int_slots(), _line_slots()
    _order_piles(view, order)
    waiting[0], count = Line(view.hand, view.tops, 0, END_TURN, 0), 1
    if first >= 0:
        waiting[0] = _continued(waiting[0], card_of(first), pile_of(first), 0)
    least, best = inf, waiting[0]
    while count:
        count -= 1
        line = waiting[count]
        cost = price(line.hand, hidden, line.tops, weights) + _extras(view, line, terms)
        if view.on_fire:
            cost += fire_price(view, line.hand, line.tops, terms.fire)
        goes_on = cost <= least + slack and line.length < depth
        cost += _SHORT_TURN * (max(needed - line.length, 0) + _left_due(view, line.tops))
        if cost < least:
            least, best = cost, line
        if first == END_TURN:
            break
        # The most promising continuation is stacked last, and so tried first.
        for place in range(len(PILES) - 1 if goes_on else line.place, line.place - 1, -1):
            pile = order[place]
            cards = worth_trying(line.hand, line.tops[pile], pile, goes_on)
            while cards and count < SLOTS:
                card = highest(cards) if direction(pile) > 0 else lowest(cards)
                cards -= only(card)
                waiting[count] = _continued(line, card, pile, place)
                count += 1
    return best, least


@compiled
def _left_due(view: View, tops: Tops) -> int:
    left = 0
    for pile in range(len(PILES) if view.due else 0):
        left += must_cover(view, pile) and tops[pile] == view.tops[pile]
    return left


@compiled
def fewest_skips(view: View, pile: int) -> int:
    """How many unseen cards the hand's nearest card would skip: -1 for a trick, 1000 for none."""
    nearest = card_at(view, smallest_gap(view, view.hand, pile), pile)
    skips = len(unseen(view) & between(view.tops[pile], nearest)) if nearest in view.hand else FAR
    return -1 if holds_trick(view, pile) else skips


@compiled
def _order_piles(view: View, order: list[int]) -> None:
    """Orders the piles for the search.

    Any that must be covered, and then the cheapest: that prunes most, and the others answer each
    card before the dear ones go.
    """
    ranks = int_slots()
    for pile in PILES:
        skips = -2 if must_cover(view, pile) else fewest_skips(view, pile)
        ranks[pile] = skips * len(PILES) + pile
    for pile in PILES:
        place = 0
        for other in PILES:
            place += ranks[other] < ranks[pile]
        order[place] = pile


@compiled
def worth_trying(hand: Cards, top: int, pile: int, forward_too: bool) -> Cards:
    """The trick, the two nearest cards, and the cards that set up a trick from the same hand."""
    trick = hand & only(top + TRICK * direction(pile))
    if not forward_too:
        return trick
    if direction(pile) > 0:
        forward = hand & above(top)
        near = forward - above(lowest(forward - only(lowest(forward))))
        return trick | near | forward & ten_higher(hand)
    forward = hand & below(top)
    near = forward - below(max(highest(forward - only(highest(forward))), 0))
    return trick | near | forward & ten_lower(hand)


@compiled
def _continued(line: Line, card: int, pile: int, place: int) -> Line:
    tops = (
        card if pile == 0 else line.tops[0],
        card if pile == 1 else line.tops[1],
        card if pile == 2 else line.tops[2],
        card if pile == 3 else line.tops[3],
    )
    first_move = line.first_move if line.length else play(card, pile)
    return Line(line.hand - only(card), tops, line.length + 1, first_move, place)


@compiled
def _extras(view: View, line: Line, terms: Terms) -> float:
    cost = -terms.each_card * line.length
    if not view.deck_size:
        cost -= terms.going_out * (not line.hand)
    elif view.played_this_turn + line.length >= view.deck_size:
        cost -= terms.last_draw
    for pile in range(len(PILES)):
        before, after = view.tops[pile], line.tops[pile]
        cost += terms.touching[pile] * (after != before)
        if terms.skipping[pile] or terms.discount[pile]:
            passed = above(before) & below(after) if pile < 2 else below(before) & above(after)
            skips = min(len(passed & unseen(view)), _DISCOUNTED_SKIPS)
            cost += terms.skipping[pile] * (skips > 0) - terms.discount[pile] * skips
    return cost
