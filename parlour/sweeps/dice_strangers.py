"""Five simple players that `searcher` has no model of, for the sweep `dice-search`.

They are there to judge it, so never tune it on them.
"""

from parlour.games import below, uniform
from parlour.games.liars_dice import CALL, Bid, Bot, View, bid_chance, can_bid, earlier_bid
from parlour.games.liars_dice import lowest_bid, match_chance, matches, next_seat, safest_raise


def believed_count(view: View, face: int) -> float:
    unseen = view.in_play - int(view.dice_left[view.seat])
    count = matches(view, face) + unseen * match_chance(view, face)
    for number in range(len(view.bids)):
        seat, bid = earlier_bid(view, number)
        if seat != view.seat and bid.face == face:
            count += 0.4
    return count


def follow_the_crowd(view: View) -> Bid:
    """Believes in a face the more, the more often that others have bid it."""
    if view.last.quantity > believed_count(view, view.last.face) + 0.3:
        return CALL
    best, most_room = CALL, -1000.0
    for face in range(1, view.faces + 1):
        bid = lowest_bid(view, face)
        room = believed_count(view, face) - bid.quantity
        if can_bid(view, bid) and room > most_room:
            best, most_room = bid, room
    return best


def hide_the_hand(view: View) -> Bid:
    """Bids its weakest face while that is safe, and calls sooner when it has dice to spare."""
    if view.last.quantity and bid_chance(view, view.last) < 0.15 + 0.05 * view.dice_left[view.seat]:
        return CALL
    best, fewest = safest_raise(view), 1000
    for face in range(2, view.faces + 1):
        bid = lowest_bid(view, face)
        if can_bid(view, bid) and bid_chance(view, bid) > 0.7 and matches(view, face) < fewest:
            best, fewest = bid, matches(view, face)
    return best


def lose_patience(view: View) -> Bid:
    """Jumps at random while the odds are with it, and calls sooner as the round goes on."""
    doubt = min(0.5, 0.1 + 0.06 * len(view.bids)) + 0.2 * (uniform(view.luck, 0) - 0.5)
    if view.last.quantity and bid_chance(view, view.last) < doubt:
        return CALL
    bid = safest_raise(view)
    jump = Bid(bid.quantity + below(view.luck, 1, 4), bid.face)
    return jump if can_bid(view, jump) and bid_chance(view, jump) > 0.45 else bid


def change_moods(view: View) -> Bid:
    """Bluffs and trusts in odd rounds; is honest and suspicious in even ones."""
    odd = view.round % 2
    if view.last.quantity and bid_chance(view, view.last) < (0.15 if odd else 0.42):
        return CALL
    if odd:
        bid = lowest_bid(view, 2 + below(view.luck, 0, view.faces - 1))
        if can_bid(view, bid) and bid_chance(view, bid) > 0.35:
            return bid
    return safest_raise(view)


def lean_on_the_weak(view: View) -> Bid:
    """Leans on a next player with fewer dice, loves sixes, and doubts bidders with few dice."""
    if (
        view.last.quantity
        and bid_chance(view, view.last) < 0.45 - 0.05 * view.dice_left[view.bidder]
    ):
        return CALL
    bid = lowest_bid(view, 6)
    if not (can_bid(view, bid) and bid_chance(view, bid) > 0.55):
        bid = safest_raise(view)
    if bid.quantity and view.dice_left[next_seat(view)] < view.dice_left[view.seat]:
        for _ in range(6):
            up = Bid(bid.quantity + 1, bid.face)
            if can_bid(view, up) and bid_chance(view, up) > 0.5:
                bid = up
    return bid


follower, hider, hothead = Bot(follow_the_crowd), Bot(hide_the_hand), Bot(lose_patience)
moody, bully = Bot(change_moods), Bot(lean_on_the_weak)
