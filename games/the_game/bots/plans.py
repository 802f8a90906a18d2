"""Plans: the sequences of cards that a hand can play on one pile."""

from typing import NamedTuple

from parlour.games.compiler import compiled
from parlour.games.the_game.rules import NO_CARDS, PILES, TRICK, Cards, View, above, below, card_at
from parlour.games.the_game.rules import card_slots, direction, int_slots, lowest, mirrored, only
from parlour.games.the_game.rules import play, ten_lower

NO_PLAN = 1 << 62
"""The rank of a pile that takes no card."""


class Plan(NamedTuple):
    cost: int
    """How far the pile ends beyond where it began, with the pile's penalty."""
    move: int
    """Its first card."""


@compiled
def best_plan(view: View, penalties: tuple[int, int, int, int]) -> Plan:
    """The plan of least cost, then most cards, then nearest first card, then highest pile."""
    best = NO_PLAN
    upside_down = mirrored(view.hand)
    for pile in PILES:
        rises, top = direction(pile) > 0, view.tops[pile]
        rank = _best_rank(view.hand if rises else upside_down, top if rises else 101 - top)
        if rank != NO_PLAN:
            best = min(best, rank + (penalties[pile] << 24) + 3 - pile)
    pile, first_gap = 3 - (best & 255), (best >> 8 & 255) + TRICK
    return Plan(best >> 24, play(card_at(view, first_gap, pile), pile))


@compiled
def _rank(cost: int, length: int, first_gap: int) -> int:
    """A byte for each tie-break, so that the better plan is the smaller number."""
    return cost << 24 | 255 - length << 16 | first_gap - TRICK << 8


@compiled
def _landings(cards: Cards, top: int) -> Cards:
    """The cards on which a rising pile can land by a trick, now or after going forward."""
    return cards & ten_lower(cards & above(top) | only(top))


@compiled
def _best_rank(hand: Cards, top: int) -> int:
    """The rank of the best plan on a rising pile.

    A plan that ends by going forward is dearer than the same plan cut short. So the best is the
    nearest card alone, or ends in a trick that lands no higher.
    """
    nearest = lowest(hand & above(top))
    rank = _rank(nearest - top, 1, nearest - top) if nearest in hand else NO_PLAN
    if _landings(hand, top) - above(nearest):
        return min(rank, _best_rank_with_tricks(hand, top))
    return rank


@compiled
def _best_rank_with_tricks(hand: Cards, top: int) -> int:
    """Tries each order of tricks, depth first. Spare cards that a plan passes are played too."""
    tops, untried, spare, passed = int_slots(), card_slots(), card_slots(), card_slots()
    tops[0], untried[0], spare[0], passed[0] = top, _landings(hand, top), hand, NO_CARDS
    best, depth = NO_PLAN, 0
    while depth >= 0:
        if not untried[depth]:
            depth -= 1
            continue
        landing = lowest(untried[depth])
        take_off = landing - TRICK
        untried[depth] -= only(landing)
        depth += 1
        tops[depth] = landing
        spare[depth] = spare[depth - 1] - only(landing) - only(take_off)
        passed[depth] = passed[depth - 1] | above(tops[depth - 1]) & below(take_off)
        untried[depth] = _landings(spare[depth], landing)

        length = len(hand - (spare[depth] - passed[depth]))
        first = min(lowest(spare[depth] & above(top)), tops[1] - TRICK)
        best = min(best, _rank(landing - top, length, TRICK if first == top else first - top))
    return best
