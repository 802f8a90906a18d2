"""A Spoof strategy to edit.

Try it:  parlour simulate spoof seats=THIS_FILE.py:mine+reader+reader
"""

from parlour.games import below, uniform
from parlour.games.coin_game import Bot, Hiding, View, likeliest_total


# Arguments after the view are parameters, which a sweep can vary: strategy.extreme=0.5,0.9
def hide(hiding: Hiding, extreme: float = 0.7) -> int:
    # hiding.place is how many will guess before you. Each draw from luck needs its own number.
    if uniform(hiding.luck, 0) < extreme:
        return hiding.coins * below(hiding.luck, 1, 2)
    return below(hiding.luck, 2, hiding.coins + 1)


def guess(view: View) -> int:
    """Mostly hides all or nothing, and guesses the likeliest total."""
    # view.hand is what you hid, and view.guesses has this round's guesses so far.
    # Any total from 0 to view.players_left * view.coins that is not among them will do.
    return likeliest_total(view)


mine = Bot(guess, hide=hide)
