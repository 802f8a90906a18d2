"""The partial tree of public moves, and the stack on which kernels walk it.

Edge 0 leads to the start. The edges from one turn stand together, its default move first, and turns
are in depth-first order. In each of the solver's tables an edge has a row of cells, one for each
hand of the player who takes it. A turn with no edges plays its default move.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour.games.compiler import LANES, Cells, borrowing, filled, load, store
from parlour.tasks.solving.growing.bets import Bets, cells_for_sums

EDGE = np.dtype(
    [
        ("position", np.int32),  # Where it leads. A default move has the position that it ends.
        ("parent", np.int32),
        ("first", np.int32),  # The first edge of the turn that it leads to.
        ("count", np.int32),  # How many edges that turn has, or ENDS for a default move.
        ("row", np.int64),  # Its first cell.
        ("pace", np.float32),  # What its gains are multiplied by, as they are added to its regrets.
        ("is_used", np.bool_),  # Whether any hand has a regret for it.
    ],
    align=True,
)
ENDS = -1
TRIAL_PACE = 0.01
"""The pace of a move that is on trial, which is so played a little until its answers are known."""
Edges: TypeAlias = NDArray[Any]

_FRAME = np.dtype(
    [
        ("edge", np.int64),
        ("next", np.int64),  # The edge to take next from there.
        ("reach", np.int64),  # The row of the other player's chances of coming here, by hand.
        ("mass", np.float64),  # Their sum.
    ]
)
REACH, VALUES, SPARE = range(3)
"""The rows of cells that each frame has."""


class Stack(NamedTuple):
    """Room for a walk. No kernel reads what an earlier call left here."""

    frames: NDArray[Any]
    cells: Cells


def stack_for(bets: Bets) -> Stack:
    """A stack whose cells are of the same precision as the bets'."""
    depth = len(bets.positions) + 3
    cells = np.zeros(row_at(bets, depth, REACH) + LANES, bets.chances.dtype)
    return Stack(np.zeros(depth, _FRAME), cells[-cells.ctypes.data % 64 // cells.itemsize :])


@borrowing
def row_at(bets: Bets, depth: int, which: int) -> int:
    return cells_for_sums(bets) + (3 * depth + which) * bets.widest


@borrowing
def push(stack: Stack, depth: int, edges: Edges, edge: int, reach: int, mass: float) -> None:
    frame = stack.frames[depth]
    frame.edge, frame.next, frame.reach, frame.mass = edge, edges[edge].first, reach, mass


@borrowing
def fill_row(cells: Cells, row: int, width: int, number: float) -> None:
    for hand in range(0, width, LANES):
        store(cells, row + hand, filled(cells, number))


@borrowing
def copy_row(source: Cells, start: int, cells: Cells, row: int, width: int) -> None:
    for hand in range(0, width, LANES):
        store(cells, row + hand, load(source, start + hand))


@borrowing
def add_row(source: Cells, start: int, cells: Cells, row: int, width: int) -> None:
    for hand in range(0, width, LANES):
        store(cells, row + hand, load(cells, row + hand) + load(source, start + hand))
