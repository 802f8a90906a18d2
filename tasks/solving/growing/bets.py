"""A game's positions and the bets that end it, in arrays, and what a bet is worth to each hand.

A tally is one way of counting in a hand, such as the dice that match a face. The other player's
reach is summed by count, so a bet costs time in proportion to the hands and not to their square.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import LANES, Cells, borrowing, filled, load, store, total, where_above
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
    highest: int
    """The highest count of any hand."""
    widths: Ints
    widest: int
    chances: Cells
    """[player, hand]"""
    counts: Cells
    """[player, tally, hand]"""

    def in_singles(self) -> "Bets":
        chances, counts = (each.astype(np.float32) for each in (self.chances, self.counts))
        return self._replace(chances=chances, counts=counts)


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
    chances = np.zeros((2, widths.max()))
    counts = np.zeros((2, len(tallies), widths.max()))
    for player, hands in enumerate(map(len, layout.hands)):
        chances[player, :hands] = hand_chances(layout, player)
        counts[player, :, :hands] = [each[player] for each in tallies]
    bets = Bets(
        positions=positions,
        raises=following,
        raises_from=np.searchsorted(groups, np.arange(len(found) * len(tallies) + 1)),
        tallies=len(tallies),
        highest=int(counts.max()),
        widths=widths,
        widest=int(widths.max()),
        chances=chances.ravel(),
        counts=counts.ravel(),
    )
    return Board(layout, bets, moves)


@borrowing
def value_bet(
    bets: Bets, position: int, player: int, cells: Cells, reach: int, mass: float, values: int
) -> None:
    """Sets the row `values` to what a position's default move pays each of the player's hands.

    The other player comes there with the row `reach`, which adds up to `mass`. The first
    `cells_for_sums` of the cells are overwritten.
    """
    bet = bets.positions[position]
    least, amount = bet.least, -2.0 if bet.mover == player else 2.0
    # For either player, only the counts from `low` to `high` can decide the bet.
    low = max(1, min(least - bets.highest, bets.highest))
    high = max(low, min(least, bets.highest))
    for level in range(low, high + 1, 3):
        _sum_three_levels(bets, 1 - player, bet.tally, level, cells, reach)
    # Each level that a hand reaches lets the other's count be one lower.
    counts, last = _counts_row(bets, player, bet.tally), _mass_from(bets, least, cells, mass)
    start = filled(cells, amount * (last - mass / 2))
    for level in range(low, high + 1, 3):
        one = _mass_from(bets, least - level, cells, mass)
        two = _mass_from(bets, least - level - 1, cells, mass)
        three = _mass_from(bets, least - level - 2, cells, mass)
        for hand in range(0, bets.widths[player], LANES):
            count = load(bets.counts, counts + hand)
            value = (
                (start if level == low else load(cells, values + hand))
                - _from_level(cells, count, level, filled(cells, amount * (last - one)))
                - _from_level(cells, count, level + 1, filled(cells, amount * (one - two)))
                - _from_level(cells, count, level + 2, filled(cells, amount * (two - three)))
            )
            store(cells, values + hand, value)
        last = three


@borrowing
def cells_for_sums(bets: Bets) -> int:
    """Gives the room for a sum at every level that `value_bet` may take, in whole vectors."""
    return ((bets.highest + 2) // LANES + 1) * LANES


@borrowing
def _sum_three_levels(
    bets: Bets, player: int, tally: int, level: int, cells: Cells, reach: int
) -> None:
    """Sets a cell for each of three levels to the part of a reach whose count is that or more.

    Three sums at once do not wait for each other. They subtract, as the compiler may then mask off
    the lanes that hold 0, which it may not in an addition: -0 + 0 is not -0.
    """
    counts = _counts_row(bets, player, tally)
    one = two = three = filled(cells, 0.0)
    for hand in range(0, bets.widths[player], LANES):
        count, chance = load(bets.counts, counts + hand), load(cells, reach + hand)
        one = one - _from_level(cells, count, level, chance)
        two = two - _from_level(cells, count, level + 1, chance)
        three = three - _from_level(cells, count, level + 2, chance)
    cells[level], cells[level + 1], cells[level + 2] = -total(one), -total(two), -total(three)


@borrowing
def _from_level(cells: Cells, count: Cells, level: int, kept: Cells) -> Cells:
    """Gives `kept` for the hands whose count is `level` or more, and 0 for the others."""
    return where_above(count, filled(cells, level - 1), kept)


@borrowing
def _mass_from(bets: Bets, level: int, cells: Cells, mass: float) -> float:
    """Gives the part of the reach just summed whose count is `level` or more."""
    return mass if level <= 0 else 0.0 if level > bets.highest else float(cells[level])


@borrowing
def _counts_row(bets: Bets, player: int, tally: int) -> int:
    return (player * bets.tallies + tally) * bets.widest
