"""A game's positions and the bets that end it, in arrays, and what a bet is worth to each hand.

A tally is one way of counting in a hand, such as the dice that match a face. The other player's
reach is summed by count, so a bet costs time in proportion to the hands and not to their square.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import LANES, Cells, borrowing, filled, load, store, total
from parlour.games.contract import BetOnCount, Ints, Layout
from parlour.games.trees import NONE, hand_chances

POSITION = np.dtype(
    [
        ("mover", np.int64),
        ("tally", np.int64),  # That of the default move's bet, or NONE at the start.
        ("least", np.int64),
    ]
)


class Bets(NamedTuple):
    """What the kernels read. A row of cells has one for each hand, and is padded to `widths`."""

    positions: NDArray[Any]
    """The start comes first."""
    raises: Ints
    """The positions that can follow, by position and tally, and then the easiest bet first."""
    raises_from: Ints
    tallies: int
    levels: int
    """One more than the highest count."""
    widths: Ints
    widest: int
    chances: Cells
    """[player, hand]"""
    at_least: Cells
    """[player, tally, level, hand]: 1 if the hand's count reaches the level."""

    def in_singles(self) -> "Bets":
        singles = {name: getattr(self, name).astype(np.float32) for name in ("chances", "at_least")}
        return self._replace(**singles)


@dataclass(frozen=True)
class Board:
    """A game's bets, and what it takes to name their parts."""

    layout: Layout[Any]
    bets: Bets
    moves: list[dict[int, str]]
    """For each position, the names of its moves, by the position whose bet each leads to."""


def board_of(layout: Layout[Any]) -> Board:
    numbers: dict[Hashable, int] = {layout.start: 0}
    found, moves = [layout.start], []
    for here, position in enumerate(found):
        names = {}
        for move in layout.moves(position):
            if move.then is not None and numbers.setdefault(move.then, len(found)) == len(found):
                found.append(move.then)
            names[here if move.then is None else numbers[move.then]] = move.name
        moves.append(names)

    tallies: dict[tuple[tuple[int, ...], ...], int] = {}
    positions = np.array([(layout.mover(position), NONE, 0) for position in found], POSITION)
    for record, position in zip(positions, found, strict=True):
        if default := layout.default_move(position):
            bet = cast(BetOnCount, default.stake)
            record["tally"] = tallies.setdefault(bet.counts, len(tallies))
            record["least"] = bet.least
    facts = positions.tolist()
    raises = sorted(
        (here * len(tallies) + facts[then][1], facts[then][2], then)
        for here, names in enumerate(moves)
        for then in names.keys() - {here}
    )
    groups, _, following = np.array(raises).T.copy()

    widths = np.array([-(-len(hands) // LANES) * LANES for hands in layout.hands])
    levels = 1 + max(max(map(max, counts)) for counts in tallies)
    chances = np.zeros((2, widths.max()))
    at_least = np.zeros((2, len(tallies), levels, widths.max()))
    for player, hands in enumerate(map(len, layout.hands)):
        chances[player, :hands] = hand_chances(layout, player)
        counts = np.array([each[player] for each in tallies])
        at_least[player, :, :, :hands] = counts[:, None, :] >= np.arange(levels)[:, None]
    bets = Bets(
        positions=positions,
        raises=following,
        raises_from=np.searchsorted(groups, np.arange(len(found) * len(tallies) + 1)),
        tallies=len(tallies),
        levels=levels,
        widths=widths,
        widest=int(widths.max()),
        chances=chances.ravel(),
        at_least=at_least.ravel(),
    )
    return Board(layout, bets, moves)


@borrowing
def value_bet(
    bets: Bets, position: int, player: int, cells: Cells, reach: int, mass: float, values: int
) -> None:
    """Sets the row `values` to what a position's default move pays each of the player's hands.

    The other player comes there with the row `reach`, which adds up to `mass`.
    """
    bet, other = bets.positions[position], 1 - player
    amount = -2.0 if bet.mover == player else 2.0
    # Each level that a hand reaches lets the other's count be one lower.
    enough = _mass_from(bets, other, bet.tally, bet.least, cells, reach, mass)
    for hand in range(0, bets.widths[player], LANES):
        store(cells, values + hand, filled(cells, amount * (enough - mass / 2)))
    for level in range(max(1, bet.least - bets.levels + 1), min(bets.levels, bet.least + 1)):
        before = enough
        enough = _mass_from(bets, other, bet.tally, bet.least - level, cells, reach, mass)
        if enough != before:
            reaches, step = _level_row(bets, player, bet.tally, level), amount * (enough - before)
            for hand in range(0, bets.widths[player], LANES):
                added = load(bets.at_least, reaches + hand) * step
                store(cells, values + hand, load(cells, values + hand) + added)


@borrowing
def _mass_from(
    bets: Bets, player: int, tally: int, level: int, cells: Cells, reach: int, mass: float
) -> float:
    """The part of a reach that is on hands with a count of `level` or more."""
    if level <= 0:
        return mass
    if level >= bets.levels:
        return 0.0
    reaches, summed = _level_row(bets, player, tally, level), filled(cells, 0.0)
    for hand in range(0, bets.widths[player], LANES):
        summed += load(cells, reach + hand) * load(bets.at_least, reaches + hand)
    return total(summed)


@borrowing
def _level_row(bets: Bets, player: int, tally: int, level: int) -> int:
    return ((player * bets.tallies + tally) * bets.levels + level) * bets.widest
