"""The calls that workers make on a growing solve.

The coordinator imports this file, so the compiled code is imported only when a call is made.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from parlour.base import WorkFailed, in_bytes
from parlour.games.contract import Rules, solving_of
from parlour.tasks import WorkerMemory, drop, keep, take
from parlour.tasks.solving.contract import PROGRAM_BYTES, BundleTables, Check, Problem
from parlour.tasks.solving.growing.checkpoints import cells_in, facts_in
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY, PEAK_BYTES_PER_CELL

if TYPE_CHECKING:
    import pyarrow as pa

    from parlour.tasks.solving.growing.bets import Bets, Board
    from parlour.tasks.solving.growing.growth import Growth

_LEAST_CELLS = 2_000_000
"""Trees of this size fit wherever Parlour itself does."""
_in_memory: WeakValueDictionary[tuple[str, int], Growth] = WeakValueDictionary()
"""All that shares this process's memory, kept or at work, by its solve's key and its own id."""


@dataclass(frozen=True, kw_only=True)
class Slice:
    problem: Problem
    state_key: str
    start: Mapping[str, pa.Table] | None
    """A checkpoint, nothing to start afresh, or None to go on from what the worker keeps."""
    seconds: float
    target: float
    last_iteration: int
    stored_iteration: int
    """That of the stored solution. Only a later one is written up, or can end the solve."""
    wants_solution: bool
    wants_checkpoint: bool
    memory: WorkerMemory | None

    def is_done_at(self, iterations: int, nash_conv: float) -> bool:
        is_new_check = iterations % CHECK_EVERY == 0 and iterations > self.stored_iteration
        is_met = is_new_check and self.target > 0 and nash_conv <= self.target
        return is_met or iterations >= self.last_iteration


@dataclass(frozen=True, kw_only=True)
class TreeSlice:
    """Iterations on one of the two trees. None but the last may be a check."""

    of: Slice
    """Its `start` has this tree alone."""
    state_key: str
    iterations: range
    other_concedes: float
    trail: list[Check]
    seconds: float
    """Those of the whole solve so far."""
    wants_checkpoint: bool
    is_last: bool
    """Whether the worker may then forget the tree."""


@dataclass(frozen=True)
class GrownTree:
    seconds: float
    concedes: float
    cells: int
    is_full: bool
    checkpoint: BundleTables | None


@dataclass(frozen=True)
class Grown:
    iterations: int
    seconds: float
    """Spent in this slice."""
    nash_conv: float
    cells: int
    is_full: bool
    is_done: bool
    solution: Mapping[str, pa.Table] | None
    checkpoint: Mapping[str, pa.Table] | None


def grow(order: Slice) -> Grown | None:
    """Takes a solve further, and keeps it here. None if it is neither here nor in the order."""
    from parlour.tasks.solving.growing.solution import grown_tables

    growth = _taken(order.state_key, order)
    if growth is None or len(growth.defences) == 1:
        return None
    board, singles = _board(order.problem.game, order.problem.rules)
    most_cells = _most_cells(growth, order)
    began = growth.seconds
    while not (is_done := order.is_done_at(growth.iterations, growth.nash_conv)):
        if growth.trail and growth.seconds - began >= order.seconds:
            break
        growth.step(board.bets, singles, most_cells)

    solution = checkpoint = None
    if (is_done or order.wants_solution) and growth.trail[-1].iteration > order.stored_iteration:
        proved = [defence.best for defence in growth.defences if defence.best]
        solution = grown_tables(board, order.problem.config_id, proved, growth.trail)
    if is_done or order.wants_checkpoint:
        checkpoint = growth.as_checkpoint()
    if not is_done:
        keep(order.state_key, growth)
    facts = (growth.iterations, growth.seconds - began, growth.nash_conv, growth.cells)
    return Grown(*facts, growth.is_full, is_done, solution, checkpoint)


def grow_one_tree(order: TreeSlice) -> GrownTree | None:
    """None if the tree is not here, or not at the iteration that the order goes on from."""
    growth, iterations = _taken(order.state_key, order.of), order.iterations
    if growth is None or len(growth.defences) > 1:
        return None
    if not iterations.start <= growth.iterations <= iterations.stop:
        return None
    board, singles = _board(order.of.problem.game, order.of.problem.rules)
    most_cells, [defence] = _most_cells(growth, order.of), growth.defences
    growth.other_concedes = order.other_concedes
    growth.trail, growth.seconds = order.trail, order.seconds
    while growth.iterations < iterations.stop:
        growth.step(board.bets, singles, most_cells)
    checkpoint = growth.as_checkpoint() if order.wants_checkpoint else None
    if not order.is_last:
        keep(order.state_key, growth)
    seconds = growth.seconds - order.seconds
    return GrownTree(seconds, defence.concedes, growth.cells, growth.is_full, checkpoint)


def write_up(problem: Problem, proved_policies: BundleTables) -> BundleTables:
    from parlour.tasks.solving.growing.growth import proved_in
    from parlour.tasks.solving.growing.solution import grown_tables

    board, trail = _board(problem.game, problem.rules)[0], facts_in(proved_policies)[0].trail
    return grown_tables(board, problem.config_id, proved_in(proved_policies), trail)


def _taken(key: str, order: Slice) -> Growth | None:
    from parlour.tasks.solving.growing.growth import Growth

    if order.start is None:
        kept: Growth | None = take(key)
        return kept
    drop(key)
    if not order.start:
        return Growth()
    cells = cells_in(order.start)
    if order.memory and cells > _LEAST_CELLS and cells * PEAK_BYTES_PER_CELL > order.memory.limit:
        raise WorkFailed(
            f"its trees have grown to need about {in_bytes(cells * PEAK_BYTES_PER_CELL)} of "
            f"memory, and a worker has {in_bytes(order.memory.limit)}. What is stored stands."
        )
    return Growth.from_checkpoint(order.start)


def _most_cells(growth: Growth, order: Slice) -> float:
    """For both trees, which must fit on one worker even while they are on two."""
    _in_memory[order.state_key, id(growth)] = growth
    others = sum(
        each.cells for (key, _), each in list(_in_memory.items()) if key != order.state_key
    )
    return max(_LEAST_CELLS, _cells_that_fit(order.memory) - others)


def _cells_that_fit(memory: WorkerMemory | None) -> float:
    if memory is None:
        return math.inf
    return (memory.limit * memory.usable_share - 1.5 * PROGRAM_BYTES) / PEAK_BYTES_PER_CELL


@lru_cache(maxsize=32)
def _board(game: str, rules: Rules) -> tuple[Board, Bets]:
    """The game's bets in both precisions, with the kernels compiled so that it is not timed."""
    from parlour.tasks.solving.growing.bets import board_of
    from parlour.tasks.solving.growing.growth import Growth

    board, trial = board_of(solving_of(game).layout(rules)), Growth()
    singles = board.bets.in_singles()
    while not trial.trail:
        trial.step(board.bets, singles, math.inf)
    return board, singles
