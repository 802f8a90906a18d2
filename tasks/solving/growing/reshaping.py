"""Adds edges to a partial tree, and moves the tables' rows to make room, in place."""

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import LANES, Cells, filled, kernel, load, store, where_above
from parlour.games.contract import Ints
from parlour.games.trees import NONE
from parlour.tasks.solving.growing.best_response import easiest_missing
from parlour.tasks.solving.growing.bets import Bets
from parlour.tasks.solving.growing.edges import EDGE, ENDS, TRIAL_PACE, Edges

_LEAST_KEPT = 1e-20


def bare_start() -> Edges:
    return np.array([(0, NONE, 0, 0, 0, 1.0, False)], EDGE)


def most_edges_of_a_defence(bets: Bets) -> int:
    """What one move of the defender's may add: itself, its answers, and two default moves."""
    return bets.tallies + 3


def with_edges_added(
    bets: Bets, edges: Edges, added: NDArray[np.bool_], defender: int
) -> tuple[Edges, Ints, int]:
    """The new edges, the old row of each or NONE, and the cells that a table now needs.

    `added` says, by edge and tally, where the easiest missing move is wanted. One that is the
    defender's comes with the attacker's easiest answer on every tally.
    """
    room = len(edges) + most_edges_of_a_defence(bets) * np.count_nonzero(added)
    new, origins = np.zeros(room, EDGE), np.full(room, NONE)
    new[0], origins[0] = edges[0], 0
    count, cells = _lay_out(bets, edges, added, defender, new, origins, np.zeros(room, np.int64))
    origins = origins[:count]
    return new[:count], np.where(origins == NONE, NONE, edges["row"][origins]), cells


@kernel
def _lay_out(
    bets: Bets,
    edges: Edges,
    added: NDArray[np.bool_],
    defender: int,
    new: Edges,
    origins: Ints,
    waiting: Ints,
) -> tuple[int, int]:
    count, cells, left = 1, 0, 1
    while left:
        left -= 1
        parent, first = waiting[left], count
        turn, origin = new[parent], origins[parent]
        for index in range(turn.first, turn.first + turn.count):
            new[count], origins[count] = edges[index], index
            count += 1
        for tally in range(bets.tallies):
            if origin != NONE and not added[origin, tally]:
                continue
            position = easiest_missing(bets, edges, turn, tally)
            if position != NONE:
                if count == first and parent > 0:
                    new[count].position, new[count].count, new[count].pace = turn.position, ENDS, 1
                    count += 1
                new[count].position, new[count].pace = position, TRIAL_PACE
                count += 1
        turn.first, turn.count = first, count - first
        mover = bets.positions[turn.position].mover
        for index in range(first, count):
            new[index].parent, new[index].row = parent, cells
            cells += bets.widths[mover]
        for index in range(count - 1, first - 1, -1):
            if new[index].count != ENDS and (origins[index] != NONE or mover == defender):
                waiting[left] = index
                left += 1
    return count, cells


@kernel
def move_rows(edges: Edges, old_rows: Ints, table: Cells, scale: float) -> None:
    """Puts each edge's old row, times `scale`, in its new place. New edges start at 0.

    Rows keep their order and only move up, so going from the top none is overwritten too soon.
    """
    end = len(table)
    for index in range(len(edges) - 1, 0, -1):
        row, old = edges[index].row, old_rows[index]
        for hand in range(end - row - LANES, -1, -LANES):
            moved = filled(table, 0.0) if old == NONE else load(table, old + hand) * scale
            store(table, row + hand, where_above(moved, filled(table, _LEAST_KEPT), moved))
        end = row
