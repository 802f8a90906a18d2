"""The move and signal rules of the card counters."""

from collections import namedtuple
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from annotated_types import Interval

from parlour.base import AddedLater
from parlour.games.compiler import PASS, rule, separate_helper
from parlour.games.the_game.bots.counter_listening import SignalWeights, heard_slots, listen
from parlour.games.the_game.bots.counter_pricing import FireWeights, Weights
from parlour.games.the_game.bots.counter_search import MAX_DEPTH, Line, Terms, cheapest_line
from parlour.games.the_game.bots.counter_search import first_move
from parlour.games.the_game.bots.counter_steps import fewest_skips
from parlour.games.the_game.rules import BAD_MOVE, CLAIM, GOOD_MOVE, PILES, SILENCE, STUCK, View
from parlour.games.the_game.rules import signal, unseen

Points = Annotated[float, Interval(ge=-1000, le=1000)]

LaterPoints = Annotated[Points, AddedLater()]
_FULL_DECK = 80
"""About how many cards the deck has after the deal."""


@rule
def play_by_counting(
    view: View,
    dead: Points = 80.0,
    one_pile: Points = 4.9,
    two_piles: Points = 1.9,
    three_piles: Points = 9.0,
    room: Points = 20.0,
    early_room: Points = 19.0,
    spread: Points = 5.6,
    top_spread: Points = 0.26,
    pair_ahead: Points = 0.3,
    open_trick: Points = 3.0,
    late_open_trick: Points = 8.4,
    rescue: Points = 11.0,
    own_one_pile: Points = 2.9,
    own_pair: Points = 1.5,
    pair_span: Points = 1.5,
    partner: Points = 2.6,
    own_skips: Points = 0.0,
    each_card: Points = 5.0,
    early_card: Points = 12.0,
    endgame_card: Points = 4.7,
    going_out: Points = 25.0,
    last_draw: Points = 10.0,
    claim_price: Points = 0.0,
    good_move_price: Points = 0.0,
    bad_move_discount: Points = 0.0,
    bad_move_credit: Points = 0.0,
    stuck_credit: Points = 0.0,
    fade: Annotated[float, Interval(ge=0, le=1)] = 0.6,
    depth: Annotated[int, Interval(ge=1, le=MAX_DEPTH)] = 3,
    slack: Annotated[float, Interval(ge=0, le=1000)] = 14.0,
    fire: LaterPoints = 3.3,
    fire_trap: LaterPoints = 380.0,
    fire_skips: LaterPoints = 4.4,
    kept_fire: LaterPoints = 8.9,
) -> int:
    """Finishes the turn in the way that leaves the best prospects for the unplayed cards.

    Prices, on the unplayed cards that so few piles can take:
        dead: none. one_pile: at most one. two_piles: at most two. three_piles: at most three.
        own_one_pile: at most one, if the card is in hand.
    Credits, for the piles:
        room, early_room: the cards ahead of each.
        spread, top_spread: the cards and the distance between two that run the same way.
        pair_ahead: each pair of unplayed cards ten apart that is still ahead of one.
        open_trick, late_open_trick: each top whose trick is unseen.
        rescue: each dead card that such a trick would bring back.
    Credits, for the hand that is kept:
        own_pair, pair_span: each pair, and the unseen cards between its two.
        partner: each card that an unseen card would turn into a trick.
        own_skips: a price, on the unseen cards that each card would have to skip.
    Credits, for playing:
        each_card, early_card: each card while the deck lasts. endgame_card: each card after that.
        going_out: the last card in hand. last_draw: using up the deck.
    Signals, each counting `fade` times as much as from the seat before:
        claim_price: playing on a claimed pile. good_move_price: skipping where a move is good.
        bad_move_discount: off each card skipped where a move is bad, as it would go anyway.
        bad_move_credit, stuck_credit: each card played, for each such signal.

    Prices under `on_fire`, where it always covers what is due if it can:
        fire: each pile that it leaves burning. kept_fire: each fire card that it keeps.
        fire_trap: the chance that the next hand has no card for such a pile.
        fire_skips: the unseen cards that the next hand would skip to cover it.

    An `early_` weight is added in proportion to the deck that is left, a `late_` one to the rest.
    """
    prices = Prices(
        dead, one_pile, two_piles, three_piles, room, early_room, spread, top_spread, pair_ahead,
        open_trick, late_open_trick, rescue, own_one_pile, own_pair, pair_span, partner, own_skips,
        each_card, early_card, endgame_card, going_out, last_draw, claim_price, good_move_price,
        bad_move_discount, bad_move_credit, stuck_credit, fade, depth, slack, fire, fire_trap,
        fire_skips, kept_fire,
    )  # fmt: skip
    return first_move(counted_line(view, prices, PASS)[0].moves)


if TYPE_CHECKING:
    Prices: TypeAlias = Any
else:
    Prices = namedtuple("Prices", list(play_by_counting.parameters))
    """Values for the parameters of `play_by_counting`."""


@separate_helper
def counted_line(view: View, prices: Prices, first: int) -> tuple[Line, float]:
    """How a counter would finish the turn, after the move `first` if that is not `PASS`."""
    early = view.deck_size / _FULL_DECK
    weights = Weights(
        dead=prices.dead,
        one_pile=prices.one_pile,
        two_piles=prices.two_piles,
        three_piles=prices.three_piles,
        room=prices.room,
        early_room=prices.early_room * early,
        spread=prices.spread,
        top_spread=prices.top_spread,
        pair_ahead=prices.pair_ahead,
        open_trick=prices.open_trick + prices.late_open_trick * (1 - early),
        rescue=prices.rescue,
        own_one_pile=prices.own_one_pile,
        own_pair=prices.own_pair,
        pair_span=prices.pair_span,
        partner=prices.partner,
        own_skips=prices.own_skips,
    )
    credit = prices.each_card + prices.early_card * early if view.deck_size else prices.endgame_card
    heard, listens = heard_slots(), view.signals != SILENCE
    if listens:
        said = SignalWeights(
            prices.claim_price,
            prices.good_move_price,
            prices.bad_move_discount,
            prices.bad_move_credit,
            prices.stuck_credit,
            prices.fade,
        )
        credit += listen(view, said, heard)
    fires = FireWeights(prices.fire, prices.fire_trap, prices.fire_skips, prices.kept_fire)
    terms = Terms(credit, prices.going_out, prices.last_draw, fires, listens, heard)
    return cheapest_line(view, weights, terms, prices.depth, prices.slack, first)


@rule
def signal_by_counting(
    view: View,
    good_move_skips: Annotated[int, Interval(ge=1, le=98)] = 1,
    bad_move_skips: Annotated[int, Interval(ge=1, le=98)] = 7,
) -> int:
    """Claims its tricks, and rates other piles by the unseen cards that it would skip there.

    A move is good up to `good_move_skips` and bad from `bad_move_skips`. Four bad piles are stuck.
    `good_move_skips` is at least 1, so that "good" cannot name the very next card.
    """
    said = bad_piles = 0
    for pile in range(len(PILES)):
        skips = fewest_skips(view.hand, unseen(view), view.tops[pile], pile)
        is_good = skips <= good_move_skips
        is_bad = (skips >= bad_move_skips) > is_good
        # Sums spare jumps that the processor cannot foresee.
        said |= signal(pile, CLAIM) * (skips < 0) | signal(pile, GOOD_MOVE) * is_good
        said |= signal(pile, BAD_MOVE) * is_bad
        bad_piles += is_bad
    return said | STUCK * (bad_piles == len(PILES))
