"""A Liar's Dice strategy to edit.

Try it:  parlour simulate liars_dice seats=THIS_FILE.py:mine+odds+odds
"""

from parlour.games.liars_dice import CALL, Bid, Bot, View, bid_chance, safest_raise


# Arguments after the view are parameters, which a sweep can vary: strategy.doubt=0.1,0.2
def move(view: View, doubt: float = 0.15) -> Bid:
    """Calls a bid that looks unlikely, else makes the safest raise."""
    # view.last is the bid to beat, and its quantity is 0 when you open.
    # view.hand[face] counts your own dice, and view.dice_left[seat] everyone's.
    if view.last.quantity > 0 and bid_chance(view, view.last) < doubt:
        return CALL
    # Any higher Bid(quantity, face) will do. This one is CALL when no bid is left.
    return safest_raise(view)


mine = Bot(move)
