"""A game's positions, moves and stakes, read from its layout into arrays."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import product
from typing import Any, cast

import numpy as np

from parlour.games.contract import BetOnTotal, Ints, Layout, Stake
from parlour.tasks.solving.contract import NONE, Floats, hand_chances


@dataclass(frozen=True)
class Positions:
    """Each position once, however many ways lead to it. A position comes after all it leads to."""

    mover: Ints
    first_move: Ints
    move_count: Ints
    turns: Ints
    """The size of the tree that grows from the position, itself included."""
    concerns: Ints
    """A bit for each player who has a turn or something at stake in that tree."""

    names: list[str]
    """This and the next three have an entry for each move."""
    then: Ints
    skip: Ints
    """How far the move's turn lies behind its position's, in a depth-first listing of the tree."""
    stake: Ints

    stakes: list[Stake]


def read_positions(layout: Layout[Any]) -> Positions:
    numbers: dict[Hashable, int] = {None: NONE}
    stakes: dict[Stake, int] = {}
    positions: list[tuple[int, int, int, int, int]] = []
    moves: list[tuple[int, int, int]] = []
    names: list[str] = []

    def number(position: Hashable) -> int:
        if position in numbers:
            return numbers[position]
        mover, legal = layout.mover(position), layout.moves(position)
        following = [number(move.then) for move in legal]
        first_move, turns, concerns = len(moves), 1, 1 << mover
        for move, then in zip(legal, following, strict=True):
            stake = stakes.setdefault(move.stake, len(stakes)) if move.stake else NONE
            moves.append((then, turns, stake))
            names.append(move.name)
            concerns |= _paid_by(move.stake)
            if then != NONE:
                *_, turns_after, concerns_after = positions[then]
                turns += turns_after
                concerns |= concerns_after
        numbers[position] = len(positions)
        positions.append((mover, first_move, len(legal), turns, concerns))
        return numbers[position]

    number(layout.start)
    mover, first_move, move_count, turns, concerns = np.array(positions).T
    then, skip, stake = np.array(moves).T.copy()
    return Positions(
        mover, first_move, move_count, turns, concerns, names, then, skip, stake, list(stakes)
    )


def _paid_by(stake: Stake | None) -> int:
    """A bit for each player whom the stake may pay or charge."""
    if isinstance(stake, BetOnTotal):
        return sum(1 << player for player, amount in enumerate(stake.amounts) if amount)
    return ~0 if stake else 0


def bets_on_totals(stakes: list[Stake]) -> tuple[Ints, Floats]:
    """Each stake's total, and its amounts by player."""
    bets = cast(list[BetOnTotal], stakes)
    return np.array([bet.total for bet in bets]), np.array([bet.amounts for bet in bets], float)


def tabulate(layout: Layout[Any], stakes: list[Stake]) -> tuple[Floats, Floats]:
    """How chance weighs each deal, and that times each stake's payoff.

    The first is indexed [player, others' hands, own hand], and the second has the stake in front.
    The others' hands are the digits of one number, the next player's being the highest. The weight
    is what the product of the hands' own chances must be multiplied by to give the deal's chance.
    """
    shape = [len(hands) for hands in layout.hands]
    players = len(shape)
    deals = list(product(*map(range, shape)))
    weight = np.array([layout.possible(deal) for deal in deals], float).reshape(shape)
    if not layout.chosen:
        chances = product(*(hand_chances(layout, player) for player in range(players)))
        weight /= (np.prod(list(chances), axis=1) * weight.ravel()).sum()
    payoffs = np.array([[stake.payoffs(deal) for deal in deals] for stake in stakes], float)

    weights = np.zeros((players, len(deals) // min(shape), max(shape)))
    tables = np.zeros((len(stakes), *weights.shape))
    for player, hands in enumerate(shape):
        seats = np.roll(range(players), -player - 1)
        order = np.arange(len(deals)).reshape(shape).transpose(seats).reshape(-1, hands)
        weights[player, : len(order), :hands] = weight.ravel()[order]
        tables[:, player, : len(order), :hands] = payoffs[:, order, player] * weight.ravel()[order]
    return weights, tables
