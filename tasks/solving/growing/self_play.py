"""What each move is worth when both players then follow their own policies, on their own trees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import LANES, Cells, borrowing, kernel, load, store
from parlour.games.contract import Ints
from parlour.games.trees import NONE
from parlour.tasks.solving.growing.bets import Bets, value_bet
from parlour.tasks.solving.growing.edges import ENDS, REACH, SPARE, VALUES, Edges, Stack, fill_row
from parlour.tasks.solving.growing.edges import row_at
from parlour.tasks.solving.growing.rounding import Rounded, play_edge

PLACE = np.dtype(
    [
        ("position", np.int64),
        ("edges", np.int64, 2),  # The edge that leads here in each player's tree, or NONE.
        ("next", np.int64),  # How many of the mover's edges have been taken, or ENDS.
        ("rows", np.int64, 2),  # Each player's chances of coming here, by hand.
        ("masses", np.float64, 2),
    ]
)


class Pair(NamedTuple):
    """Each player's tree and policy."""

    edges: tuple[Edges, Edges]
    policies: tuple[Rounded, Rounded]


class Turn(NamedTuple):
    position: int
    edges: tuple[int, int]
    mover: int
    reach: Cells
    """The other player's chances of coming here, by hand."""


@kernel
def value_moves(
    bets: Bets, pair: Pair, stack: Stack, places: NDArray[Any], turn: Turn, to: Ints, values: Cells
) -> None:
    """Adds to a row of `values` for each position in `to` what going there pays the mover's hands.

    The turn's own position stands for its default move.
    """
    player, cells, root = turn.mover, stack.cells, places[0]
    root.rows[player], root.rows[1 - player] = row_at(bets, 0, SPARE), row_at(bets, 0, REACH)
    fill_row(cells, root.rows[player], bets.widths[player], 1.0)
    for hand in range(bets.widths[1 - player]):
        cells[root.rows[1 - player] + hand] = turn.reach[hand] if hand < len(turn.reach) else 0
    root.masses[player], root.masses[1 - player] = 1.0, turn.reach.sum()
    for move in range(len(to)):
        root.position, root.next = to[move], ENDS if to[move] == turn.position else 0
        for side in range(2):
            root.edges[side] = edge_after(pair.edges[side], turn.edges[side], to[move])
        _follow(bets, pair, cells, places, player, values[move * bets.widest :])


@borrowing
def _follow(
    bets: Bets, pair: Pair, cells: Cells, places: NDArray[Any], player: int, values: Cells
) -> None:
    depth = 0
    while depth >= 0:
        place = places[depth]
        mover = bets.positions[place.position].mover
        edges, arrival = pair.edges[mover], place.edges[mover]
        if place.next == ENDS or arrival == NONE or edges[arrival].count <= 0:
            paid, other = row_at(bets, depth, VALUES), 1 - player
            reach, mass = place.rows[other], place.masses[other]
            value_bet(bets, place.position, player, cells, reach, mass, paid)
            for hand in range(0, bets.widths[player], LANES):
                added = load(cells, paid + hand) * load(cells, place.rows[player] + hand)
                store(values, hand, load(values, hand) + added)
            depth -= 1
        elif place.next == edges[arrival].count:
            depth -= 1
        else:
            index, below = edges[arrival].first + place.next, places[depth + 1]
            place.next += 1
            if pair.policies[mover].is_played[index]:
                _take(bets, pair, cells, place, below, index, row_at(bets, depth + 1, REACH))
                depth += 1 if below.masses[mover] > 0 else 0


@borrowing
def _take(
    bets: Bets, pair: Pair, cells: Cells, place: Any, below: Any, index: int, row: int
) -> None:
    mover = bets.positions[place.position].mover
    edge, other, policy = pair.edges[mover][index], 1 - mover, pair.policies[mover]
    below.position, below.next = edge.position, ENDS if edge.count == ENDS else 0
    below.edges[mover] = index
    below.edges[other] = edge_after(pair.edges[other], place.edges[other], edge.position)
    below.rows[mover], below.rows[other] = row, place.rows[other]
    width = bets.widths[mover]
    below.masses[mover] = play_edge(policy, edge.row, cells, place.rows[mover], row, width)
    below.masses[other] = place.masses[other]


@borrowing
def edge_after(edges: Edges, arrival: int, position: int) -> int:
    """The edge that leads on to a position, or NONE if that or the arrival is off the tree."""
    if arrival != NONE:
        first = edges[arrival]["first"]
        for index in range(first, first + edges[arrival]["count"]):
            if edges[index]["position"] == position:
                return index
    return NONE
