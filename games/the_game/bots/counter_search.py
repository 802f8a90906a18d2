"""The card counter's search over the ways to finish a turn.

Most lines are far too dear to matter. So each first gets a *floor*, which is quick to work out and
never above its cost, and it is priced only if that leaves it a chance. Floors change no move.
"""

from math import inf
from typing import NamedTuple

from parlour.games.compiler import compiled
from parlour.games.the_game.bots.counter_listening import Heard
from parlour.games.the_game.bots.counter_pricing import FireWeights, Room, Weights, fire_price
from parlour.games.the_game.bots.counter_pricing import price, room_of
from parlour.games.the_game.bots.counter_spots import after_playing, in_order, spots_of, top_of
from parlour.games.the_game.bots.counter_steps import MOST_CARDS, STEPS, Steps, by_number, by_step
from parlour.games.the_game.bots.counter_steps import count_of, first_of, on_pile_of, set_ups
from parlour.games.the_game.bots.counter_steps import steps_of, two_nearest
from parlour.games.the_game.rules import END_TURN, NO_CARDS, PILES, TRICK, Cards, View, card_of
from parlour.games.the_game.rules import direction, only, slots_like, unseen

MAX_DEPTH = 6
KEPT_MOVES = 4
"""How many of its moves a line keeps."""
_SHORT_TURN = 1e9
"""The price of each card by which a line falls short of the minimum, and of each fire it misses."""
_ROUNDING = 1e-6
"""Comes off every floor, which is summed in another order than a cost."""


class Terms(NamedTuple):
    """What a line earns and pays beyond the price of where it ends."""

    each_card: float
    going_out: float
    last_draw: float
    fire: FireWeights
    listens: bool
    """Whether anybody has signalled. If not, `heard` is empty."""
    heard: Heard


class Line(NamedTuple):
    """Some cards played in thought. All that follows `moves` is a set of steps."""

    hand: Cards
    spots: int
    length: int
    moves: int
    """The first few, in 16 bits each."""
    kept: int
    """Those of the cards that are still in hand."""
    last_pile: int
    """All on the pile that it has reached. It goes on there, or on a later one."""
    forward: int
    """Those that could come next, going forward."""
    tricks: int
    """Those that could come next as a trick."""
    opened: int
    """Any one on each pile whose trick is unseen."""


_line_slots = slots_like(Line(NO_CARDS, 0, 0, 0, 0, 0, 0, 0, 0), MOST_CARDS + 1)
_room_slots = slots_like((Room(*[0.0] * len(Room._fields)), 0.0), STEPS * MOST_CARDS)
_spot_slots, _sum_slots = slots_like((0, 0, 0, 0), STEPS), slots_like(0.0, 128)


@compiled
def first_move(moves: int) -> int:
    """Gives the first of a line's `moves`, or `END_TURN` if it has none."""
    return moves & 0xFFFF if moves > 0 else END_TURN


@compiled
def cheapest_line(
    view: View, weights: Weights, terms: Terms, depth: int, slack: float, first: int
) -> tuple[Line, float]:
    """The cheapest line of up to `depth` cards and any tricks that follow, with its cost.

    It begins with the move `first`, unless that is `PASS`. On each pile it tries the trick, the two
    nearest cards, and the cards that set up a trick from the same hand.

    Plays on different piles commute, so a line visits the piles in one order. A line that costs
    `slack` more than the best so far is only continued by a trick.
    """
    hidden, doubt = unseen(view), _doubt(weights, terms.fire)
    unplayed, before = len(view.hand | hidden), spots_of(view.tops, view.hand | hidden)
    line, steps = _opening(view, before, first, by_step(), by_number())
    room = room_of(in_order(line.spots), unplayed - line.length, weights)
    floor, least, best = -inf, inf, line
    # A stack of the lines that have steps left to try, with the room and floor that each step has.
    lines, untried, rooms, count = _line_slots(), by_step(), _room_slots(), 0
    spots, skips = _spot_slots(), _sum_slots()
    while True:
        trying = chosen = line.tricks & line.last_pile
        base = -inf
        if floor <= least:
            cost, lasting = _cost(view, line, room, weights, terms, skips)
            goes_on = cost <= least + slack and line.length < depth
            short = min(view.minimum - view.played_this_turn, depth) - line.length
            cost += _SHORT_TURN * (max(short, 0) + _left_due(view.due, line.spots ^ before))
            if cost < least:
                least, best = cost, line
            if first == END_TURN:
                break
            if goes_on:
                chosen = line.tricks | line.forward & set_ups(steps, line.hand)
                trying = chosen | two_nearest(line.forward)
                base = lasting - doubt - (abs(slack) if line.length + 1 < depth else 0.0)

        waiting = trying
        while waiting:  # In a loop of their own, the processor works on several steps at once.
            step, waiting = first_of(waiting), waiting & waiting - 1
            spots[step] = in_order(after_playing(line.spots, steps.moves[step], line.hand | hidden))
        while trying:
            step, trying = first_of(trying), trying & trying - 1
            room = room_of(spots[step], unplayed - line.length - 1, weights)
            floor = base + _floor(line, steps, step, room, weights, terms, skips)
            rooms[STEPS * count + step] = room, floor
            chosen |= (1 if floor <= least else 0) << step

        lines[count], untried[count] = line, chosen
        count -= chosen == 0
        if count < 0:
            break
        line, step = lines[count], first_of(untried[count])
        room, floor = rooms[STEPS * count + step]
        untried[count] &= untried[count] - 1
        count += untried[count] != 0
        floor = -inf if line.tricks >> step & 1 else floor
        line = _continued(line, steps, step, hidden)
    return best, least


@compiled
def _opening(
    view: View, spots: int, first: int, moves: list[int], of_card: list[int]
) -> tuple[Line, Steps]:
    """Gives the line that has only the move `first`, if that is a card, and its hand's steps."""
    hand = view.hand - only(card_of(first))
    if first >= 0:
        spots = after_playing(spots, first, view.hand | unseen(view))
    steps = steps_of(view, hand, spots, moves, of_card)
    sets = steps.every, on_pile_of(0), steps.forward, steps.tricks, steps.opened
    return Line(hand, spots, 1 if first >= 0 else 0, max(first, 0), *sets), steps


@compiled
def _continued(line: Line, steps: Steps, step: int, hidden: Cards) -> Line:
    move, pile, later = steps.moves[step], on_pile_of(step), -2 << step
    card = card_of(move) & 127
    kept = line.kept & ~steps.of_card[card]
    trick = steps.of_card[card + TRICK * direction(move & 3) & 127]
    return Line(
        line.hand - only(card),
        after_playing(line.spots, move, line.hand | hidden),
        line.length + 1,
        line.moves | move * (line.length < KEPT_MOVES) << (16 * line.length & 63),
        kept,
        pile,
        kept & later & (line.forward | pile),
        kept & (trick & pile | line.tricks & later & ~pile),
        line.opened & ~pile | steps.opening & 1 << step,
    )


@compiled
def _cost(
    view: View, line: Line, room: Room, weights: Weights, terms: Terms, skips: list[float]
) -> tuple[float, float]:
    """Gives a line's cost, and what all its steps forward have to add to their `_floor`."""
    spots, tricks = in_order(line.spots), count_of(line.opened)
    cost, lasting = price(room, line.hand, unseen(view), spots, tricks, weights, skips)
    extras = for_length = _for_length(view, line.length, terms)
    for pile in range(len(PILES) if terms.listens else 0):
        touching, skipping = terms.heard[4 * top_of(line.spots, pile) + pile]
        extras = extras + touching + skipping
    cost += extras
    if view.on_fire:
        cost += fire_price(view, line.hand, line.spots, terms.fire)
    return cost, lasting + extras - for_length + _for_length(view, line.length + 1, terms)


@compiled
def _floor(
    line: Line,
    steps: Steps,
    step: int,
    room: Room,
    weights: Weights,
    terms: Terms,
    skips: list[float],
) -> float:
    """Gives a step's own part of the floor under its cost. It holds only for a step forward."""
    card, pile, others = card_of(steps.moves[step]), steps.moves[step] & 3, ~on_pile_of(step)
    tricks = count_of(line.opened & others | steps.opening & 1 << step)
    floor = room.dead + room.one_pile + (room.two_piles + room.three_piles)
    floor -= room.rising + room.falling + tricks * (weights.open_trick + room.rescue)
    if terms.listens:
        after = terms.heard[4 * card + pile]
        before = terms.heard[4 * top_of(line.spots, pile) + pile]
        floor += after[0] + after[1] - (before[0] + before[1])
    if weights.own_one_pile < 0:  # Each card of its own that it skips may be left one pile.
        floor += weights.own_one_pile * count_of(line.forward & ~others & (1 << step) - 1)
    if weights.own_skips:  # The pile comes no nearer to the cards that it leaves behind.
        floor += skips[card] if pile < 2 else skips[100] - skips[card + 1]
    return floor


@compiled
def _doubt(weights: Weights, fire: FireWeights) -> float:
    """Gives what comes off every floor: everything, if a weight has a sign that floors rule out."""
    pairs = min(min(weights.pair_ahead, weights.partner), min(weights.own_pair, weights.pair_span))
    fires = min(min(fire.fire, fire.fire_trap), min(fire.fire_skips, fire.kept_fire))
    lowest = min(min(pairs, fires), min(weights.rescue, weights.own_skips))
    return _ROUNDING if lowest >= 0 else inf


@compiled
def _left_due(due: int, moved: int) -> int:
    """Counts the piles that are due and whose top has not changed."""
    left = 0
    for pile in range(len(PILES) if due else 0):
        left += due >> pile & (top_of(moved, pile) == 0)
    return left


@compiled
def _for_length(view: View, length: int, terms: Terms) -> float:
    cost = -terms.each_card * length
    if not view.deck_size:
        return cost - terms.going_out * (length == len(view.hand))
    return cost - terms.last_draw * (view.played_this_turn + length >= view.deck_size)
