"""A game's positions, moves and stakes, read from its layout into arrays.

Chance's moves are weighed into the stakes that follow them, so the solvers need not know of them.
For that, a position is listed once for each of the `lucks` with which it can be reached.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from parlour.base import BadInput
from parlour.games.contract import CHANCE, BetOnTotal, Ints, Layout, Stake, Turns, all_deals
from parlour.games.contract import chances_of

Floats: TypeAlias = NDArray[np.float64]
NONE = -1
"""In an array of indices, stands for no entry."""


@dataclass(frozen=True)
class Positions:
    """Each position once, however many ways lead to it. A position comes after all it leads to."""

    mover: Ints
    """Chance counts as a player after the last."""
    first_move: Ints
    move_count: Ints
    turns: Ints
    """The size of the tree that grows from the position, itself included."""
    concerns: Ints
    """A bit for each player who has a turn or something at stake in that tree."""
    luck: Ints

    names: list[str]
    """This and the next four have an entry for each move."""
    then: Ints
    skip: Ints
    """How far the move's turn lies behind its position's, in a depth-first listing of the tree."""
    stake: Ints
    luck_after: Ints

    stakes: list[tuple[Stake, int]]
    """Each with the luck that it is paid under."""
    lucks: list[Floats]
    """For each deal, the chance that chance makes its moves on some way through the game."""


def read_positions(layout: Layout[Any], turns: Turns) -> Positions:
    lucks, following = _lucks_along(layout, turns)
    numbers: dict[tuple[Hashable, int], int] = {}
    stakes: dict[tuple[Stake, int], int] = {}
    positions: list[tuple[int, ...]] = []
    moves: list[tuple[int, ...]] = []
    names: list[str] = []
    for position, (mover, legal) in turns.items():
        mover = len(layout.hands) if mover == CHANCE else mover
        for luck, lucks_after in following[position].items():
            first_move, size, concerns = len(moves), 1, 1 << mover
            for move, after in zip(legal, lucks_after, strict=True):
                then = NONE if move.then is None else numbers[move.then, after]
                stake = stakes.setdefault((move.stake, after), len(stakes)) if move.stake else NONE
                moves.append((then, size, stake, after))
                names.append(move.name)
                concerns |= _paid_by(move.stake)
                if then != NONE:
                    *_, size_after, concerns_after, _ = positions[then]
                    size += size_after
                    concerns |= concerns_after
            numbers[position, luck] = len(positions)
            positions.append((mover, first_move, len(legal), size, concerns, luck))
    movers, first_moves, counts, sizes, concerned, own_lucks = np.array(positions).T
    thens, skips, paid, afters = np.array(moves).T.copy()
    return Positions(
        movers, first_moves, counts, sizes, concerned, own_lucks,
        names, thens, skips, paid, afters, list(stakes), lucks,
    )  # fmt: skip


def _lucks_along(
    layout: Layout[Any], turns: Turns
) -> tuple[list[Floats], dict[Hashable, dict[int, list[int]]]]:
    """The distinct lucks, and for each position and its luck, that after each of its moves."""
    deals = [] if layout.by_total else all_deals(layout)
    lucks = [np.array([layout.deal_weight(deal) > 0 for deal in deals], float)]
    numbers = {lucks[0].tobytes(): 0}

    def after_chance(position: Hashable, before: Floats) -> Iterator[int]:
        chances = np.zeros((len(deals), len(turns[position].moves)))
        for place in np.flatnonzero(before):
            chances[place] = chances_of(layout, position, deals[place])
        for luck in before * chances.T:
            if numbers.setdefault(luck.tobytes(), len(lucks)) == len(lucks):
                lucks.append(luck)
            yield numbers[luck.tobytes()]

    following: dict[Hashable, dict[int, list[int]]] = defaultdict(dict, {layout.start: {0: []}})
    for position in reversed(list(turns)):
        mover, moves = turns[position]
        for luck, after in following[position].items():
            after += after_chance(position, lucks[luck]) if mover == CHANCE else [luck] * len(moves)
            for move, own in zip(moves, after, strict=True):
                if move.then is not None:
                    following[move.then].setdefault(own, [])
    return lucks, following


def _paid_by(stake: Stake | None) -> int:
    """A bit for each player whom the stake may pay or charge."""
    if isinstance(stake, BetOnTotal):
        return sum(1 << player for player, amount in enumerate(stake.amounts) if amount)
    return ~0 if stake else 0


def hand_chances(layout: Layout[Any], player: int) -> Floats:
    weights = np.array(layout.weights(player), float)
    weights /= weights.sum()
    return weights


def bets_on_totals(positions: Positions) -> tuple[Ints, Floats]:
    """Each stake's total, and its amounts by player."""
    bets = [cast(BetOnTotal, stake) for stake, _ in positions.stakes]
    return np.array([bet.total for bet in bets]), np.array([bet.amounts for bet in bets], float)


def payoffs_by_deal(layout: Layout[Any], positions: Positions) -> Floats:
    """[stake, deal, player]. A stake is not asked about a deal that cannot come to it."""
    deals, players = all_deals(layout), len(layout.hands)
    payoffs = np.zeros((len(positions.stakes), len(deals), players))
    for own, (stake, luck) in zip(payoffs, positions.stakes, strict=True):
        places = range(len(deals)) if layout.by_total else np.flatnonzero(positions.lucks[luck])
        given = [stake.payoffs(deals[place]) for place in places]
        if any(len(each) != players for each in given) or not np.isfinite(given).all():
            raise BadInput(f"the stake {stake!r} must give a number for each of {players} players.")
        own[places] = np.reshape(given, (-1, players))
    return payoffs


def own_chances(layout: Layout[Any]) -> Floats:
    """For each deal, the product of its hands' own chances."""
    chances = product(*(hand_chances(layout, player) for player in range(len(layout.hands))))
    products: Floats = np.prod(list(chances), axis=1)
    return products


def deal_weights(layout: Layout[Any]) -> Floats:
    """What `own_chances` must be multiplied by to give each deal's chance."""
    weights = np.array([layout.deal_weight(deal) for deal in all_deals(layout)], float)
    if not (weights.min() >= 0 < weights.max() <= 1):
        raise BadInput("the game's deals must have weights from 0 to 1, and one be possible.")
    return weights if layout.chosen else weights / (own_chances(layout) * weights).sum()


def by_player(layout: Layout[Any], values: Floats) -> Floats:
    """Turns [row, deal, player] into [row, player, others' hands, own hand].

    The others' hands are the digits of one number, the next player's being the highest.
    """
    shape, deals = [len(hands) for hands in layout.hands], values.shape[1]
    tables = np.zeros((len(values), len(shape), deals // min(shape), max(shape)))
    for player, hands in enumerate(shape):
        seats = np.roll(range(len(shape)), -player - 1)
        order = np.arange(deals).reshape(shape).transpose(seats).reshape(-1, hands)
        tables[:, player, : len(order), :hands] = values[:, order, player]
    return tables
