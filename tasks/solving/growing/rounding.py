"""Turns the average strategy into the policy that is judged and stored: whole parts of `WHOLE`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import LANES, Cells, borrowing, filled, kernel, load, rounded, store
from parlour.games.compiler import total, where_above
from parlour.tasks.solving.growing.bets import Bets
from parlour.tasks.solving.growing.edges import Edges, add_row, fill_row

WHOLE = 50_000
_TINY = 1e-30


class Rounded(NamedTuple):
    """A hand that never comes to a turn, by its own moves, plays the turn's first edge."""

    parts: Cells
    is_played: NDArray[np.bool_]
    """For each edge, whether its row has any parts."""


def rounded_policy(bets: Bets, edges: Edges, average: Cells, least: float) -> Rounded:
    """The policy, without the moves that have less than the share `least` of their infoset."""
    policy = Rounded(np.zeros(len(average), np.uint16), np.zeros(len(edges), np.bool_))
    _round_all(bets, edges, average, least, policy, np.zeros(4 * bets.widest, np.float32))
    return policy


@kernel
def _round_all(
    bets: Bets, edges: Edges, average: Cells, least: float, policy: Rounded, cells: Cells
) -> None:
    for index in range(len(edges)):
        turn = edges[index]
        if turn.count <= 0:
            continue
        width = bets.widths[bets.positions[turn.position].mover]
        if turn.parent <= 0 or policy.is_played[turn.parent]:
            _set_limits(edges, index, average, least, policy, cells, width)
            _round_turn(edges, index, average, policy, cells, width)
        else:
            for hand in range(0, width, LANES):
                store(policy.parts, edges[turn.first].row + hand, filled(cells, WHOLE))
            policy.is_played[turn.first] = True


@borrowing
def _set_limits(
    edges: Edges,
    index: int,
    average: Cells,
    least: float,
    policy: Rounded,
    cells: Cells,
    width: int,
) -> None:
    """Sets the first row of `cells` to the weight that a move must have, to be played at all."""
    turn = edges[index]
    fill_row(cells, 0, width, 0.0)
    for edge in range(turn.first, turn.first + turn.count):
        add_row(average, edges[edge].row, cells, 0, width)
    for hand in range(width):
        is_reached = turn.parent <= 0 or policy.parts[edges[turn.parent].row + hand] > 0
        cells[hand] = cells[hand] * np.float32(least) if is_reached else np.float32(np.inf)


@borrowing
def _round_turn(
    edges: Edges, index: int, average: Cells, policy: Rounded, cells: Cells, width: int
) -> None:
    """Rounds running sums, from the last edge to the first, so that the parts add up exactly."""
    first, count = edges[index].first, edges[index].count
    scale, summed, given = width, 2 * width, 3 * width
    fill_row(cells, scale, width, _TINY)
    fill_row(cells, summed, 2 * width, 0.0)
    for edge in range(first + count - 1, first - 1, -1):
        for hand in range(0, width, LANES):
            weight = load(average, edges[edge].row + hand)
            weight = where_above(weight, load(cells, hand), weight)
            store(cells, scale + hand, load(cells, scale + hand) + weight)
    for hand in range(0, width, LANES):
        store(cells, scale + hand, filled(cells, WHOLE) / load(cells, scale + hand))
    for edge in range(first + count - 1, first - 1, -1):
        row, played = edges[edge].row, filled(cells, 0.0)
        for hand in range(0, width, LANES):
            weight = load(average, row + hand)
            so_far = load(cells, summed + hand) + where_above(weight, load(cells, hand), weight)
            parts = rounded(so_far * load(cells, scale + hand))
            parts = filled(cells, WHOLE) if edge == first else parts
            own = parts - load(cells, given + hand)
            store(policy.parts, row + hand, own)
            store(cells, summed + hand, so_far)
            store(cells, given + hand, parts)
            played += own
        policy.is_played[edge] = total(played) > 0


@borrowing
def play_edge(policy: Rounded, row: int, cells: Cells, reach: int, after: int, width: int) -> float:
    """Sets the row `after` to the part of a reach that takes an edge, and gives its sum."""
    summed = filled(cells, 0.0)
    for hand in range(0, width, LANES):
        taken = load(cells, reach + hand) * load(policy.parts, row + hand) * (1 / WHOLE)
        store(cells, after + hand, taken)
        summed += taken
    return total(summed)
