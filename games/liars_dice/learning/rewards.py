"""Values the end of a round for one player, for the trainer and for the search."""

from parlour.games.compiler import borrowing
from parlour.games.contract import Ints
from parlour.games.liars_dice.rules import Ending, Setup, change_of_dice


@borrowing
def reward_of(setup: Setup, dice_left: Ints, seat: int, ending: Ending) -> float:
    """Values the end of a round by how it moves a player's chance of winning.

    It is 0 if an average rival's dice go down by one, and -1 if the player's own do. Where the
    winner sheds, that is 1. The scale is so the same at every table and stage.
    """
    usual, rivals = 0.0, 0
    for rival in range(setup.players):
        if rival != seat and dice_left[rival]:
            usual, rivals = usual + _prospect(setup, dice_left, seat, rival, -1), rivals + 1
    usual /= rivals
    changed, change = change_of_dice(setup, dice_left, ending)
    own = _prospect(setup, dice_left, seat, seat, -1)
    return (_prospect(setup, dice_left, seat, changed, change) - usual) / abs(own - usual)


@borrowing
def _prospect(setup: Setup, dice_left: Ints, seat: int, changed: int, change: int) -> float:
    """A rough chance of winning once one seat's dice have changed: by the squares of the dice."""
    own = strengths = 0.0
    for each in range(setup.players):
        dice = float(dice_left[each] + change * (each == changed))
        if setup.winner_sheds and each == changed and not dice:
            return 1.0 if each == seat else 0.0
        strength = 1 / (dice * dice) if setup.winner_sheds and dice else dice * dice
        own, strengths = strength if each == seat else own, strengths + strength
    return own / strengths
