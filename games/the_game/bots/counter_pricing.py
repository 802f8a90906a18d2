"""How a card counter prices a position: by the room that the piles leave for the unplayed cards.

Prices are in points with no unit of their own, and lower is better. Most counts go through a
square root or a logarithm, as the first card lost or the last place left matters most.
"""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import compiled
from parlour.games.the_game.rules import FIRE_CARDS, NO_CARDS, PILES, TRICK, Cards, Tops, View
from parlour.games.the_game.rules import above, below, between, direction, highest, lowest
from parlour.games.the_game.rules import must_cover, only, ten_higher, ten_lower, unseen

_ROOT = np.sqrt(np.arange(128.0))
_LOG = np.log1p(np.arange(128.0))
_NO_WAY = 40
"""How many cards a card that fits no pile is taken to skip."""


class Weights(NamedTuple):
    """The prices at one stage of a game. `play_by_counting` says what each is for."""

    dead: float
    one_pile: float
    two_piles: float
    three_piles: float
    room: float
    early_room: float
    spread: float
    top_spread: float
    pair_ahead: float
    open_trick: float
    rescue: float
    own_one_pile: float
    own_pair: float
    pair_span: float
    partner: float
    own_skips: float


@compiled
def price(hand: Cards, unseen: Cards, tops: Tops, weights: Weights) -> float:
    """What it costs to end a turn with this hand and these piles."""
    live = hand | unseen
    # Of two piles that run the same way, the one behind takes every card that the leader takes.
    low, high = min(tops[0], tops[1]), max(tops[0], tops[1])
    up, up_twice = live & above(low), live & above(high)
    top, bottom = max(tops[2], tops[3]), min(tops[2], tops[3])
    down, down_twice = live & below(top), live & below(bottom)

    dead = live - up - down
    under_two = live - up_twice - down_twice - (up & down)
    under_three = live - (up_twice & down) - (up & down_twice)
    cost = weights.dead * _root(len(dead))
    cost += weights.one_pile * len(under_two) + weights.own_one_pile * len(under_two & hand)
    cost += weights.two_piles * len(under_three)
    cost += weights.three_piles * _root(len(live - (up_twice & down_twice)))

    worth = _worth_of_two_piles(up, up_twice, ten_higher(live), high - low, weights)
    worth += _worth_of_two_piles(down, down_twice, ten_lower(live), top - bottom, weights)
    worth += _worth_of_open_tricks(unseen, dead, tops, weights)

    partners = len(hand & ten_lower(up - hand)) + len(hand & ten_higher(down - hand))
    worth += weights.partner * partners
    for card in hand & ten_higher(hand) & (up | ten_higher(down)):
        span = len(unseen & above(card + TRICK) & below(card))
        worth += weights.own_pair + weights.pair_span * span

    if weights.own_skips:
        for card in hand:
            rising = unseen & above(high if card > high else low) & below(card)
            falling = unseen & below(bottom if card < bottom else top) & above(card)
            skips = min(
                len(rising) if card > low else _NO_WAY, len(falling) if card < top else _NO_WAY
            )
            cost += weights.own_skips * _root(skips)
    return cost - worth


@compiled
def _worth_of_two_piles(
    once: Cards, twice: Cards, take_offs: Cards, apart: int, weights: Weights
) -> float:
    """Prices two piles that run the same way, from the cards that one and that both can take."""
    wide, narrow = len(once), len(twice)
    worth = weights.room * float(_LOG[wide] + _LOG[narrow])
    worth += weights.early_room * (_root(wide) + _root(narrow))
    worth += weights.spread * _root(wide - narrow) + weights.top_spread * _root(apart)
    return worth + weights.pair_ahead * (len(once & take_offs) + len(twice & take_offs))


@compiled
def _worth_of_open_tricks(unseen: Cards, dead: Cards, tops: Tops, weights: Weights) -> float:
    """Prices the piles whose trick someone else may hold, or that may yet be drawn."""
    backs = (tops[0] + TRICK, tops[1] + TRICK, tops[2] - TRICK, tops[3] - TRICK)
    tricks = rescued = 0
    for pile in range(4):
        is_open = backs[pile] in unseen
        tricks += is_open
        if dead and is_open:
            rescued += len(dead & (between(backs[pile], tops[pile]) | only(backs[pile])))
    return weights.open_trick * tricks + weights.rescue * rescued


@compiled
def _root(count: int) -> float:
    return float(_ROOT[count & 127])


class FireWeights(NamedTuple):
    fire: float
    fire_trap: float
    fire_skips: float
    kept_fire: float


@compiled
def fire_price(view: View, hand: Cards, tops: Tops, weights: FireWeights) -> float:
    """What it costs to end a turn with the fires that it has lit, and those kept in hand."""
    cost, hidden = weights.kept_fire * len(hand & FIRE_CARDS), unseen(view)
    # Whoever plays next holds cards that are known, if that is this seat, and others that are not.
    known, unknown = NO_CARDS, 0
    for distance in range(view.players - 1, 0, -1):
        unknown = view.hand_sizes[distance] or unknown
    if not unknown:
        known = hand
        unknown = min(view.deck_size, view.played_this_turn + len(view.hand) - len(hand))
    for pile in range(len(PILES)):
        top = tops[pile]
        if top in FIRE_CARDS and (top != view.tops[pile] or not must_cover(view, pile)):
            forward = above(top) if direction(pile) > 0 else below(top)
            trick = only(top + TRICK * direction(pile))
            fitting = len(hidden & (forward | trick))
            skips = min(fitting, len(hidden) // (unknown + 1))
            if known & (forward | trick):
                nearest = lowest(known & forward) if pile < 2 else highest(known & forward)
                skips = 0 if known & trick else min(skips, len(hidden & between(top, nearest)))
            elif hand or hidden:
                cost += weights.fire_trap * (1 - fitting / max(len(hidden), 1)) ** unknown
            cost += weights.fire + weights.fire_skips * _root(skips)
    return cost
