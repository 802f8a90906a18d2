"""How a strategy is put together, and the moves that the simpler bots make."""

from collections.abc import Callable
from typing import Annotated, Concatenate

from annotated_types import Interval

from parlour.games.compiler import Strategy, about_of, borrowing, rule
from parlour.games.liars_dice.bots.odds import bid_chance, bid_chance_given_last, exact_chance
from parlour.games.liars_dice.rules import CALL, CALZA, GUESS, MOVE, Bid, Duel, View, dice_of
from parlour.games.liars_dice.rules import lowest_bid, matches
from parlour.games.streams import below, uniform

Chance = Annotated[float | None, Interval(ge=0, le=1)]

_ROUNDING = 1e-12
_SURE_CALZA = 0.75
"""The dice, of the one at stake, that `personality` must expect to end with to claim calza."""


@rule
@borrowing
def guess_the_middle(duel: Duel) -> int:
    """The middle of the sums that are possible; going second, the nearest guess on that side."""
    if not duel.taken:
        return duel.die + (duel.faces + 1 + below(duel.luck, 0, 2)) // 2
    higher = 2 * (duel.taken - duel.die) < duel.faces + 1
    return duel.taken + 1 if higher else duel.taken - 1


@rule
@borrowing
def guess_at_random(duel: Duel) -> int:
    guess = 2 + below(duel.luck, 0, 2 * duel.faces - 1 - (duel.taken > 0))
    return guess + (0 < duel.taken <= guess)


class Bot(Strategy):
    """A Liar's Dice strategy: `move` bids or calls, and `guess` plays a sudden death."""

    def __init__(
        self,
        move: Callable[Concatenate[View, ...], Bid],
        *,
        guess: Callable[Concatenate[Duel, ...], int] = guess_the_middle,
        about: str = "",
    ) -> None:
        super().__init__({MOVE: [move], GUESS: [guess]}, about=about or about_of(move))


@borrowing
def safest_raise(view: View) -> Bid:
    """The likeliest of each face's lowest legal bid, or `CALL` when no bid is left.

    Ties go to the face held most, then to the lowest.
    """
    return _safest_by(bid_chance, view)[0]


@borrowing
def _safest_by(chance_of: Callable[[View, Bid], float], view: View) -> tuple[Bid, float]:
    best, best_chance, best_held = CALL, -1.0, 0
    for face in range(1, view.faces + 1):
        bid = lowest_bid(view, face)
        if bid.quantity <= view.in_play:
            chance, held = chance_of(view, bid), matches(view, face)
            if chance > best_chance or (chance == best_chance and held > best_held):
                best, best_chance, best_held = bid, chance, held
    return best, best_chance


@borrowing
def must_raise(view: View) -> bool:
    """Whether the player opens, or their own hand proves the last bid."""
    return view.last.quantity <= matches(view, view.last.face)


@borrowing
def must_call(view: View) -> bool:
    """Whether the last bid is false even if every unseen die matches."""
    unseen = view.in_play - dice_of(view, view.seat)
    return view.last.quantity - matches(view, view.last.face) > unseen


@borrowing
def calza_prize(view: View) -> int:
    """The dice that a calza regains if it is right."""
    return int(dice_of(view, view.seat) < view.dice)


@borrowing
def _call_or_raise(chance_of: Callable[[View, Bid], float], view: View) -> Bid:
    bid, chance = _safest_by(chance_of, view)
    if view.calza:
        true = chance_of(view, view.last)
        exact = true - chance_of(view, Bid(view.last.quantity + 1, view.last.face))
        if exact * (1 + calza_prize(view)) > max(chance, 1 - true) + _ROUNDING:
            return CALZA
    if must_raise(view):
        return bid
    doubt = 1 - chance_of(view, view.last)
    return CALL if must_call(view) or doubt > chance + _ROUNDING else bid


@rule
@borrowing
def move_at_random(view: View) -> Bid:
    """Picks uniformly among calling, any calza, and each face's lowest legal bid."""
    moves = int(view.last.quantity > 0) + int(view.calza)
    for face in range(1, view.faces + 1):
        moves += lowest_bid(view, face).quantity <= view.in_play
    left = below(view.luck, 0, moves)
    for face in range(1, view.faces + 1):
        left -= lowest_bid(view, face).quantity <= view.in_play
        if left < 0:
            return lowest_bid(view, face)
    return CALZA if left else CALL


@rule
@borrowing
def play_the_odds(view: View) -> Bid:
    """Calls when the bid is likelier false than the safest raise is true, else makes that raise."""
    return _call_or_raise(bid_chance, view)


@rule
@borrowing
def infer_from_last_bid(view: View) -> Bid:
    """Plays the odds, allowing for what the last bid says of the bidder's hand."""
    return _call_or_raise(bid_chance_given_last, view)


@rule
@borrowing
def play_in_character(view: View, aggressiveness: Chance = None, craziness: Chance = None) -> Bid:
    """Calls when the bid's chance is under its aggressiveness, but flips that on a whim.

    A trait that is not given is drawn for each game: from 0 to 0.4, and from 0 to 0.3.
    """
    if must_call(view):
        return CALL
    if view.calza and exact_chance(view, view.last) * (1 + calza_prize(view)) > _SURE_CALZA:
        return CALZA
    threshold = 0.4 * uniform(view.temperament, 0) if aggressiveness is None else aggressiveness
    whim = 0.3 * uniform(view.temperament, 1) if craziness is None else craziness
    calls = (bid_chance(view, view.last) < threshold) != (uniform(view.luck, 0) < whim)
    return CALL if calls and not must_raise(view) else safest_raise(view)
