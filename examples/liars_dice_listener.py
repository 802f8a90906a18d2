"""A Liar's Dice bot that counts dice as people do, and believes what it hears.

parlour simulate liars_dice seats=examples/liars_dice_listener.py:listener+odds+odds
"""

from parlour.games.liars_dice import (
    CALL,
    Bid,
    Bot,
    View,
    can_bid,
    earlier_bid,
    lowest_bid,
    match_chance,
    matches,
)


def spare_dice(view: View, bid: Bid, credit: float) -> float:
    """How many more matches are expected than the bid claims."""
    unseen = view.in_play - view.dice_left[view.seat]
    expected = matches(view, bid.face) + unseen * match_chance(view, bid.face)
    for number in range(len(view.bids)):
        seat, heard = earlier_bid(view, number)
        if seat != view.seat and heard.face == bid.face:
            expected += credit
    return float(expected - bid.quantity)


def move(view: View, credit: float = 0.5, slack: float = 0.5) -> Bid:
    """Expects `credit` more dice of a face for each bid on it, and calls what goes past that."""
    if view.last.quantity > 0 and spare_dice(view, view.last, credit) < -slack:
        return CALL
    best = CALL
    for face in range(1, view.faces + 1):
        bid = lowest_bid(view, face)
        if can_bid(view, bid) and (
            best == CALL or spare_dice(view, bid, credit) > spare_dice(view, best, credit)
        ):
            best = bid
    return best


listener = Bot(move)
