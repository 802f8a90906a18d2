"""A family of simple players, each of which is one habit of each of five kinds.

The kinds are: when to claim calza, when to call, which face to bid, how high to raise, and how high
to open. A move says something of each kind apart, so a dozen moves tell millions of players apart.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import borrowing, separate_kernel
from parlour.games.contract import Ints
from parlour.games.liars_dice.bots import bid_chance, bid_chance_given_last, calza_prize
from parlour.games.liars_dice.bots import exact_chance, match_chance, must_call, must_raise
from parlour.games.liars_dice.rules import CALL, CALZA, Bid, View, dice_of, lowest_bid, matches
from parlour.games.streams import uniform

Floats = NDArray[np.float64]

HABIT_KINDS = 5
_CALZA, _CALL, _FACE, _RAISE, _OPEN = range(HABIT_KINDS)

_CALZA_LIMITS = (9.0, 0.3, 0.45, 0.6, 0.75, 9.0)
_CALZA_WHIMS = (0.001, 0.005, 0.005, 0.005, 0.005, 0.12)
"""A calza is claimed if it should leave more than the limit of the die at stake, or on a whim."""

_CUES, _LIMITS = 10, 20
"""A caller goes by one cue, which runs from about 0 to 1, and calls if it is under some limit."""
_PLAIN, _GIVEN_LAST, _SAFEST, _BOTH, _BOTH_GIVEN_LAST = range(5)
_OWN_EXCESS, _OWN_RATIO, _TABLE_EXCESS, _TABLE_RATIO, _EXCESS_OF_ANY_FACE = range(5, _CUES)
_SHARPNESS, _CALL_WHIMS = (20.0, 2.5, 10.0), (0.005, 0.03, 0.18)
_TEMPERS = len(_SHARPNESS)

_PICKS, _STAYS = 10, 7
_SAFEST_LOW, _SAFEST_HIGH, _SAFEST_GIVEN_LAST, _MOST_LOW, _MOST_HIGH = range(5)
_MOST_SHOWN, _NEXT_BID, _MOST_OF_THE_CHEAPEST, _ANY_HELD, _ANY = range(5, _PICKS)
_BLUFFS = (0.015, 0.2, 0.5)
"""How often the face is picked blindly."""
_BLIND_WILD = 0.2
"""How often a blind pick falls on the wild face, beside any other."""

_AIMS, _OFFSETS = 6, 10
_STEADINESS = ((0.97, 0.0, 0.0), (0.4, 0.5, 0.0), (0.35, 0.0, 0.2))
"""The chances of the quantity aimed at, of the lowest, and of each of the aim's neighbours."""
_STRAY = 0.6
"""Of the bids that are none of those, the share that goes past each quantity."""


def _first_weights() -> list[Floats]:
    """Gives for each kind how common each habit is taken to be, before any move is seen."""
    limits = [1 / (1 + ((step - 7) / 5) ** 4) for step in range(_LIMITS)]
    factors: list[list[Sequence[float]]] = [
        [[12, 1, 1, 1, 1, 1]],
        [[3, 1, 1, 1, 1, 3, 1, 1, 1, 1], [4, 3, 1], limits],
        [[3, 1, 1, 2, 2, 1, 1, 1, 1, 1], [6, 1, 1, 1, 1, 1, 1], [3, 2, 1]],
        [[12, 1, 1, 2, 1, 1], [1] * _OFFSETS, [3, 1, 1]],
        [[2, 1, 1, 2, 1, 1], [1] * _OFFSETS, [2, 1, 2]],
    ]
    weights = [np.array(list(map(math.prod, product(*each)))) for each in factors]
    return [each / math.fsum(each) for each in weights]


_FIRST_WEIGHTS = _first_weights()
FIRST_HABIT_WEIGHTS = np.concatenate(_FIRST_WEIGHTS)
HABIT_STARTS = tuple(np.cumsum([0, *map(len, _FIRST_WEIGHTS)]).tolist())
"""Where each kind's habits start among all, and where the last one's end."""


@separate_kernel
def chance_by_habits(view: View, move: Bid, weights: Floats, fits: Floats) -> float:
    """Gives the chance of a move from a player whose habits have these weights.

    For each habit that has a say in the move, `fits` gets the chance of its part.
    """
    chance = 1.0
    if view.calza:
        for habit in range(len(_CALZA_LIMITS)):
            claims = _calza_chance(view, habit)
            fits[HABIT_STARTS[_CALZA] + habit] = claims if move == CALZA else 1 - claims
        chance *= _weighed(_CALZA, weights, fits)
    if view.last.quantity and move != CALZA and _can_raise(view):
        _fit_calls(view, move == CALL, fits[HABIT_STARTS[_CALL] :])
        chance *= _weighed(_CALL, weights, fits)
    if move.quantity:
        kind = _RAISE if view.last.quantity else _OPEN
        _fit_faces(view, move.face, fits[HABIT_STARTS[_FACE] :])
        _fit_quantities(view, move, fits[HABIT_STARTS[kind] :])
        chance *= _weighed(_FACE, weights, fits) * _weighed(kind, weights, fits)
    return chance


@borrowing
def draw_habits(weights: Floats, luck: int, habits: Ints) -> None:
    """Fills in one habit of each kind, by its number within the kind."""
    for kind in range(HABIT_KINDS):
        habit, left = HABIT_STARTS[kind], uniform(luck, kind)
        while left >= weights[habit] and habit + 1 < HABIT_STARTS[kind + 1]:
            habit, left = habit + 1, left - weights[habit]
        habits[kind] = habit - HABIT_STARTS[kind]


@separate_kernel
def move_by_habits(view: View, habits: Ints) -> Bid:
    """Draws the move of a player who has these habits."""
    if view.calza and uniform(view.luck, -1) < _calza_chance(view, habits[_CALZA]):
        return CALZA
    if not _can_raise(view):
        return CALL
    if view.last.quantity:
        way, limit = divmod(habits[_CALL], _LIMITS)
        least, most = _call_bounds(view, way % _TEMPERS)
        keenness = _keenness(_cue(view, way // _TEMPERS), limit, _SHARPNESS[way % _TEMPERS])
        if uniform(view.luck, -2) < least + (most - least) * keenness:
            return CALL
    face = _drawn_face(view, habits[_FACE])
    way, steadiness = divmod(habits[_RAISE if view.last.quantity else _OPEN], len(_STEADINESS))
    quantity = lowest = lowest_bid(view, face).quantity
    aim = _aim(view, face, way // _OFFSETS, way % _OFFSETS)
    left = uniform(view.luck, -3)
    while quantity < view.in_play:
        stray = _stray_chance(view, quantity, lowest)
        left -= _quantity_chance(view, quantity, lowest, aim, steadiness, stray)
        if left < 0:
            break
        quantity += 1
    return Bid(quantity, face)


@borrowing
def _weighed(kind: int, weights: Floats, fits: Floats) -> float:
    total = 0.0
    for habit in range(HABIT_STARTS[kind], HABIT_STARTS[kind + 1]):
        total += weights[habit] * fits[habit]
    return total


@borrowing
def _is_open(view: View, face: int) -> bool:
    return face > 0 and lowest_bid(view, face).quantity <= view.in_play


@borrowing
def _can_raise(view: View) -> bool:
    return _blind_weights(view) > 0


@borrowing
def _expected_of_others(view: View, face: int) -> float:
    return (view.in_play - dice_of(view, view.seat)) * match_chance(view, face)


@borrowing
def _calza_chance(view: View, habit: int) -> float:
    kept = exact_chance(view, view.last) * (1 + calza_prize(view))
    return 0.8 if kept > _CALZA_LIMITS[habit] else _CALZA_WHIMS[habit]


@borrowing
def _cue(view: View, cue: int) -> float:
    """Gives one measure of how far the last bid can be trusted, or outbid."""
    last = view.last
    if cue >= _OWN_EXCESS:
        expected = view.in_play * match_chance(view, 0 if cue == _EXCESS_OF_ANY_FACE else last.face)
        if cue <= _OWN_RATIO:
            expected = matches(view, last.face) + _expected_of_others(view, last.face)
        if cue in (_OWN_RATIO, _TABLE_RATIO):
            return 1.15 - 0.6 * last.quantity / expected
        return 0.6 - (last.quantity - expected) / max(4.0, view.in_play / 5)
    infers, true, safest = cue in (_GIVEN_LAST, _BOTH_GIVEN_LAST), 0.0, 0.0
    for face in range(view.faces + 1 if cue >= _SAFEST else 1):
        bid = lowest_bid(view, face) if face else last
        chance = bid_chance_given_last(view, bid) if infers else bid_chance(view, bid)
        true, safest = (true, max(safest, chance)) if face else (chance, 0.0)
    return true if cue < _SAFEST else safest if cue == _SAFEST else true + safest - 0.6


@borrowing
def _call_bounds(view: View, temper: int) -> tuple[float, float]:
    """Gives the chances of a call with the cue far above the limit, and far under it."""
    whim = _CALL_WHIMS[temper]
    if must_call(view):
        return 0.8, 0.995
    return (0.001, 0.3) if must_raise(view) else (whim, 1 - whim)


@borrowing
def _keenness(cue: float, limit: int, sharpness: float) -> float:
    return min(1.0, max(0.0, 0.5 + sharpness * ((limit + 1) * (1 / _LIMITS) - cue)))


@borrowing
def _fit_calls(view: View, has_called: bool, fits: Floats) -> None:
    for cue in range(_CUES):
        seen = _cue(view, cue)
        for temper in range(_TEMPERS):
            least, most = _call_bounds(view, temper)
            if not has_called:
                least, most = 1 - least, 1 - most
            start, sharpness = (cue * _TEMPERS + temper) * _LIMITS, _SHARPNESS[temper]
            for limit in range(_LIMITS):
                fits[start + limit] = least + (most - least) * _keenness(seen, limit, sharpness)


@borrowing
def _appeal(view: View, pick: int, face: int) -> float:
    """Ranks an open face by one way of picking. Faces that tie are picked equally often."""
    bid, held = lowest_bid(view, face), matches(view, face)
    if pick <= _SAFEST_GIVEN_LAST:
        infers = pick == _SAFEST_GIVEN_LAST
        chance = bid_chance_given_last(view, bid) if infers else bid_chance(view, bid)
        return chance + 1e-12 * (face if pick == _SAFEST_HIGH else 32 * held - face)
    if pick == _MOST_SHOWN:
        return float(view.hand[face])
    if face == view.wild:
        return -1e6
    if pick <= _MOST_HIGH:
        return held + (face if pick == _MOST_HIGH else -face) / 32
    if pick == _NEXT_BID and view.last.quantity:
        return -32.0 * bid.quantity - face
    if pick <= _MOST_OF_THE_CHEAPEST:
        return -32.0 * bid.quantity + held
    return 1.0 if pick == _ANY or view.hand[face] else 0.0


@borrowing
def _best_appeal(view: View, pick: int) -> tuple[float, int]:
    """Gives the highest appeal of any open face, and how many have it."""
    best, ties = -math.inf, 0
    for face in range(1, view.faces + 1):
        if _is_open(view, face):
            appeal = _appeal(view, pick, face)
            best, ties = (appeal, 1) if appeal > best else (best, ties + (appeal == best))
    return best, ties


@borrowing
def _stay_chance(view: View, stay: int) -> float:
    """Gives the chance of keeping to the last bid's face, before any other is looked at."""
    face = view.last.face
    if not stay or not _is_open(view, face):
        return 0.0
    held, chance = matches(view, face), bid_chance(view, lowest_bid(view, face))
    reasons = (True, held >= 1, held >= 2, chance >= 0.5, chance >= 0.25)
    return 0.5 if stay > len(reasons) else 1.0 if reasons[stay - 1] else 0.0


@borrowing
def _blind_weight(view: View, face: int) -> float:
    return 0.0 if not _is_open(view, face) else _BLIND_WILD if face == view.wild else 1.0


@borrowing
def _blind_weights(view: View) -> float:
    total = 0.0
    for face in range(1, view.faces + 1):
        total += _blind_weight(view, face)
    return total


@borrowing
def _fit_faces(view: View, face: int, fits: Floats) -> None:
    blind = _blind_weight(view, face) / _blind_weights(view)
    for pick in range(_PICKS):
        best, ties = _best_appeal(view, pick)
        picked = 1 / ties if _appeal(view, pick, face) == best else 0.0
        for stay in range(_STAYS):
            stays = _stay_chance(view, stay)
            meant = (1 - stays) * picked + (stays if face == view.last.face else 0.0)
            for bluff in range(len(_BLUFFS)):
                habit = (pick * _STAYS + stay) * len(_BLUFFS) + bluff
                fits[habit] = meant + _BLUFFS[bluff] * (blind - meant)


@borrowing
def _drawn_face(view: View, habit: int) -> int:
    way, bluff = divmod(habit, len(_BLUFFS))
    pick, is_blind = way // _STAYS, uniform(view.luck, -4) < _BLUFFS[bluff]
    if not is_blind and uniform(view.luck, -5) < _stay_chance(view, way % _STAYS):
        return view.last.face
    best, ties = _best_appeal(view, pick)
    left, drawn = uniform(view.luck, -6) * (_blind_weights(view) if is_blind else ties), 0
    for face in range(1, view.faces + 1):
        if left >= 0 and _is_open(view, face):
            weight = _blind_weight(view, face) if is_blind else _appeal(view, pick, face) == best
            left, drawn = left - weight, face if weight else drawn
    return drawn


@borrowing
def _aim(view: View, face: int, aim: int, offset: int) -> int:
    """Gives the quantity that a player would like to bid, which may be too low to be legal."""
    held, others = float(matches(view, face)), _expected_of_others(view, face)
    lowest, table = float(lowest_bid(view, face).quantity), view.in_play * match_chance(view, face)
    aims = (lowest, held, held + others / 2, held + others, table, 0.7 * table)
    return math.floor(aims[aim] + (offset - 6) / 2 + 1e-9)


@borrowing
def _stray_chance(view: View, quantity: int, lowest: int) -> float:
    chance = 1.0 if quantity == view.in_play else 1 - _STRAY
    for _ in range(quantity - lowest):
        chance *= _STRAY
    return chance


@borrowing
def _quantity_chance(
    view: View, quantity: int, lowest: int, aim: int, steadiness: int, stray: float
) -> float:
    on_aim, on_lowest, beside = _STEADINESS[steadiness]
    chance = (1 - on_aim - on_lowest - 2 * beside) * stray + on_lowest * (quantity == lowest)
    for step in range(-1, 2):
        if min(max(aim + step, lowest), view.in_play) == quantity:
            chance += beside if step else on_aim
    return chance


@borrowing
def _fit_quantities(view: View, bid: Bid, fits: Floats) -> None:
    lowest = lowest_bid(view, bid.face).quantity
    stray = _stray_chance(view, bid.quantity, lowest)
    for way in range(_AIMS * _OFFSETS):
        aim = _aim(view, bid.face, way // _OFFSETS, way % _OFFSETS)
        for steadiness in range(len(_STEADINESS)):
            chance = _quantity_chance(view, bid.quantity, lowest, aim, steadiness, stray)
            fits[way * len(_STEADINESS) + steadiness] = chance
