"""Tells a person which rule a bid breaks, and what would keep to it."""

from parlour.base import counted
from parlour.games.liars_dice.rules.illegal_moves import why_not
from parlour.games.liars_dice.rules.typed_moves import palifico_in_words
from parlour.games.liars_dice.rules.view import Bid, View, lowest_bid, may_choose_face, move_name


def why_refused(view: View, bid: Bid) -> str:
    """Gives whole sentences on an illegal bid, for the person who has just typed it."""
    if _opens_on_ones(view, bid):
        return "Nobody opens on ones."
    if not 1 <= bid.face <= view.faces:
        return f"The faces run from 1 to {view.faces}. The quantity comes first."
    if _leaves_the_face(view, bid):
        return f"The face is {view.last.face}. {palifico_in_words(view.palifico_switch)}"
    if not 1 <= bid.quantity <= view.in_play:
        return f"Bid from 1 to the {counted(view.in_play, 'die', 'dice')} in play."
    return f"{move_name(bid)} does not beat {move_name(view.last)}. {_order_of_bids(view, bid)}."


def bid_with_its_fault(view: View, bid: Bid) -> str:
    """Gives an illegal bid and the rule that it breaks, to end a sentence: `2x3, which ...`."""
    if _opens_on_ones(view, bid):
        return f"{bid.quantity}x1, but in Perudo nobody opens on ones" + (
            ", except in a palifico round" * (1 in view.dice_left)
        )
    is_in_range = 1 <= bid.face <= view.faces and 1 <= bid.quantity <= view.in_play
    if is_in_range and not _leaves_the_face(view, bid):
        return f"{why_not(view, bid)}. {_order_of_bids(view, bid)}"
    return why_not(view, bid)


def _opens_on_ones(view: View, bid: Bid) -> bool:
    return view.perudo and not view.palifico and bid.face == 1 and not view.last.quantity


def _leaves_the_face(view: View, bid: Bid) -> bool:
    return view.last.face not in (0, bid.face) and not may_choose_face(view, view.seat)


def _order_of_bids(view: View, bid: Bid) -> str:
    """Gives the rule by which a bid is too low, and the lowest bid on its face."""
    rule, ones = "A raise needs more dice", (view.last.face == 1, bid.face == 1)
    if not view.perudo or view.palifico or ones == (False, False):
        rule += ", or as many of a higher face" * may_choose_face(view, view.seat)
    elif ones == (False, True):
        rule = "A change to ones needs half the last quantity, rounded up"
    elif ones == (True, False):
        rule = "A change from ones needs twice the quantity and one more"
    if (lowest := lowest_bid(view, bid.face)).quantity > view.in_play:
        return f"{rule}, so no bid on {bid.face}s is left"
    return f"{rule}, so the lowest bid on {bid.face}s is {move_name(lowest)}"
