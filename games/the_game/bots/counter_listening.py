"""What the signals that a card counter hears add to the price of its lines."""

from typing import NamedTuple, TypeAlias

from parlour.games.compiler import compiled
from parlour.games.the_game.rules import BAD_MOVE, CLAIM, GOOD_MOVE, PILES, STUCK, View, above
from parlour.games.the_game.rules import below, level_of, slots_like, unseen

_DISCOUNTED_SKIPS = 6

Heard: TypeAlias = list[tuple[float, float]]
"""At `4 * top + pile`, the prices of playing on the pile at all, and of its skips to that top."""
heard_slots = slots_like((0.0, 0.0), 4 * 128)


class SignalWeights(NamedTuple):
    claim_price: float
    good_move_price: float
    bad_move_discount: float
    bad_move_credit: float
    stuck_credit: float
    fade: float


@compiled
def listen(view: View, weights: SignalWeights, heard: Heard) -> float:
    """Fills in `heard` for the tops that this turn can leave, and gives the credit for a card.

    A card played now is one fewer to be forced from a bad hand.
    """
    credit, hidden = 0.0, unseen(view)
    for pile in range(len(PILES)):
        claim, good_move, discount, bad_move, _, fade = weights
        touching = skipping = off = relief = 0.0
        for distance in range(1, view.players):
            level = level_of(view.signals[distance], pile)
            touching += claim * (level == CLAIM)
            skipping += good_move * (level == GOOD_MOVE)
            off += discount * (level == BAD_MOVE)
            relief += bad_move * (level == BAD_MOVE)
            claim, good_move = claim * fade, good_move * fade
            discount, bad_move = discount * fade, bad_move * fade
        credit += relief
        top = view.tops[pile] & 127
        ahead = hidden & (above(top) if pile < 2 else below(top))
        for card in view.hand:
            skips = min(len(ahead & (below(card) if pile < 2 else above(card))), _DISCOUNTED_SKIPS)
            heard[4 * card + pile] = touching, skipping * (skips > 0) - off * skips
        heard[4 * top + pile] = 0.0, 0.0
    stuck = weights.stuck_credit
    for distance in range(1, view.players):
        credit += stuck * (view.signals[distance] & STUCK != 0)
        stuck *= weights.fade
    return credit
