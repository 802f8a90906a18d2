"""How a card counter prices a position: by the room that the piles leave for the unplayed cards.

Prices are in points with no unit of their own, and lower is better. Most counts go through a
square root or a logarithm, as the first card lost or the last place left matters most.
"""

from typing import NamedTuple

import numpy as np

from parlour.games.compiler import compiled
from parlour.games.the_game.bots.counter_spots import top_of
from parlour.games.the_game.rules import FIRE_CARDS, NO_CARDS, PILES, TRICK, Cards, Tops, View
from parlour.games.the_game.rules import above, below, between, direction, highest, lowest
from parlour.games.the_game.rules import must_cover, only, ten_higher, ten_lower, unseen

_NO_WAY = 40
"""How many cards a card that fits no pile is taken to skip."""
_BYTES = np.arange(256).astype(np.int8)
"""The tables below are read by the lowest byte of a count, which may be negative."""
_COUNT = np.maximum(_BYTES, 0).astype(np.float64)
_ROOT, _LOG = np.sqrt(_COUNT), np.log1p(_COUNT)
_ROOT_OF_SKIPS = np.where(_BYTES < 0, _ROOT[_NO_WAY], _ROOT)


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


class Room(NamedTuple):
    """The terms of a price that follow from how many cards each pile can take."""

    dead: float
    one_pile: float
    two_piles: float
    three_piles: float
    rising: float
    """The worth of the rising piles."""
    falling: float
    rescue: float
    """The most that one unseen trick can be worth for the dead cards."""


@compiled
def room_of(spots: Tops, cards: int, weights: Weights) -> Room:
    """Prices the room that so many unplayed cards have on the piles, whose spots are in order."""
    a, b, c, d = spots
    # A rising pile takes all but so many cards, and a falling one so many, from the lowest up.
    low, high, top, bottom = a >> 8, b >> 8, c >> 8, d >> 8
    dead, on_four = low - top & 255, max(bottom - high, 0)
    on_three_and_four = _COUNT[top - high & 255] + _COUNT[bottom - low & 255]
    return Room(
        weights.dead * _ROOT[dead],
        weights.one_pile * (high - bottom + on_three_and_four - _COUNT[top - low & 255]),
        weights.two_piles * (cards + on_four - on_three_and_four),
        weights.three_piles * _ROOT[cards - on_four & 255],
        _worth_of_two_piles(cards - low & 255, cards - high & 255, b - a & 255, weights),
        _worth_of_two_piles(top & 255, bottom & 255, c - d & 255, weights),
        weights.rescue * min(_COUNT[dead], 10.0),
    )


@compiled
def _worth_of_two_piles(wide: int, narrow: int, apart: int, weights: Weights) -> float:
    """Prices two piles that run the same way, from how many cards one and both can take."""
    worth = weights.room * (_LOG[wide] + _LOG[narrow])
    worth += weights.early_room * (_ROOT[wide] + _ROOT[narrow])
    worth += weights.spread * _ROOT[wide - narrow & 255] + weights.top_spread * _ROOT[apart]
    return float(worth)


@compiled
def price(
    room: Room,
    hand: Cards,
    unseen: Cards,
    spots: Tops,
    tricks: int,
    weights: Weights,
    skips: list[float],
) -> tuple[float, float]:
    """What it costs to end a turn with this hand and these piles, of which some have unseen tricks.

    With that comes the least that the pairs and `own_one_pile` can cost after the nearest card has
    gone forward on a pile, as that can only lose pairs. It fills `skips` as `_with_own_skips` does.
    """
    live, (a, b, c, d) = hand | unseen, spots
    tops = low, high, top, bottom = a & 127, b & 127, c & 127, d & 127
    under_two = len(hand - above(high) - below(bottom) - (above(low) & below(top)))
    cost = room.dead + (room.one_pile + weights.own_one_pile * under_two)
    cost = cost + room.two_piles + room.three_piles
    if weights.own_skips:
        cost = _with_own_skips(cost, hand, unseen, tops, weights.own_skips, skips)

    uppers, lowers = live & ten_higher(live), live & ten_lower(live)
    rising = weights.pair_ahead * (len(uppers & above(low)) + len(uppers & above(high)))
    falling = weights.pair_ahead * (len(lowers & below(top)) + len(lowers & below(bottom)))
    rescued = _rescued(live - above(low) - below(top), unseen, tops) if a > c else 0
    of_piles = room.rising + rising + (room.falling + falling)
    of_piles += weights.open_trick * tricks + weights.rescue * rescued

    partners = len(hand & ten_lower(unseen & above(low)))
    partners += len(hand & ten_higher(unseen & below(top)))
    worth = of_piles + weights.partner * partners
    for card in hand & ten_higher(hand) & (above(low) | below(top - TRICK)):
        span = len(unseen & above(card + TRICK) & below(card))
        worth += weights.own_pair + weights.pair_span * span
    kept = weights.own_one_pile * (under_two - ((under_two > 0) & (weights.own_one_pile > 0)))
    return cost - worth, kept - (rising + falling + worth - of_piles)


@compiled
def _rescued(dead: Cards, unseen: Cards, tops: Tops) -> int:
    """Counts, for each pile whose trick is unseen, the dead cards that it would bring back."""
    rescued = 0
    for pile in range(len(PILES)):
        back = tops[pile] + TRICK * direction(pile)
        rescued += (back in unseen) * len(dead & (between(back, tops[pile]) | only(back)))
    return rescued


@compiled
def _with_own_skips(
    cost: float, hand: Cards, unseen: Cards, tops: Tops, weight: float, sums: list[float]
) -> float:
    """Adds the price of the unseen cards that each card in hand would skip.

    For each card, the number after it and 100, `sums` gets the least that the cards below that
    number can cost, so long as no pile comes nearer to them.
    """
    low, high, top, bottom = tops
    # These are spots among the unseen cards. Going the wrong way leaves a negative byte.
    a, b = len(unseen - above(low)) << 8 | low, len(unseen - above(high)) << 8 | high
    c, d = len(unseen & below(top)) << 8 | top, len(unseen & below(bottom)) << 8 | bottom
    total = 0.0
    for card in hand:
        spot = len(unseen & below(card)) << 8 | card
        rising = min(spot - a >> 8 & 255, spot - b >> 8 & 255)
        falling = min(c - spot >> 8 & 255, d - spot >> 8 & 255)
        skips = min(_ROOT_OF_SKIPS[rising], _ROOT_OF_SKIPS[falling])
        cost += weight * skips
        sums[card] = total
        sums[card + 1] = total = total + weight * min(skips, _ROOT[_NO_WAY])
    sums[100] = total
    return cost


class FireWeights(NamedTuple):
    fire: float
    fire_trap: float
    fire_skips: float
    kept_fire: float


@compiled
def fire_price(view: View, hand: Cards, spots: int, weights: FireWeights) -> float:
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
        top = top_of(spots, pile)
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
            cost += weights.fire + weights.fire_skips * _ROOT[skips & 255]
    return cost
