"""The `learned` bot, which plays by a net that `parlour train` has trained."""

from parlour.games.compiler import Weights, compiled, rule
from parlour.games.liars_dice.learning.features import Choice, choice_for, describe, move_at
from parlour.games.liars_dice.learning.nets import SHAPE
from parlour.games.liars_dice.rules import Bid, View
from parlour.games.nets import Floats, move_chances, pick
from parlour.games.streams import uniform

LEAST_PLAYED = 0.05
"""A move that is less likely than this, beside the likeliest, was only there to be explored."""


@rule
def play_as_trained(view: View, weights: Weights) -> Bid:
    """Plays by a net that has learnt from playing itself, at a table of any size."""
    choice = choice_for(view.faces)
    chances = policy_at(view, weights, choice)
    return move_at(choice, pick(chances, uniform(view.luck, 0), LEAST_PLAYED))


@compiled
def policy_at(view: View, weights: Weights, choice: Choice) -> Floats:
    """Fills in the choice, and gives the chance of each of its moves."""
    rows = describe(view, choice)
    return move_chances(weights, SHAPE, choice.context, choice.rows[: rows * SHAPE.move])
