"""The call that workers make on a growing solve.

The coordinator imports this file, so the compiled code is imported only when the call is made.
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
from parlour.tasks import WorkerMemory, keep, take
from parlour.tasks.solving.contract import PROGRAM_BYTES, Problem
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY, PEAK_BYTES_PER_CELL

if TYPE_CHECKING:
    import pyarrow as pa

    from parlour.tasks.solving.growing.bets import Bets, Board
    from parlour.tasks.solving.growing.growth import Growth

_LEAST_CELLS = 2_000_000
"""Trees of this size fit wherever Parlour itself does."""
_in_memory: WeakValueDictionary[int, Growth] = WeakValueDictionary()
"""The solves that share this process's memory, be they kept or at work in another thread."""


@dataclass(frozen=True, kw_only=True)
class Slice:
    problem: Problem
    state_key: str
    start: Mapping[str, pa.Table] | None
    """For a worker without the state: a checkpoint, nothing to start afresh, or None to give up."""
    seconds: float
    target: float
    last_iteration: int
    stored_iteration: int
    """That of the stored solution. Only a later one is written up, or can end the solve."""
    wants_solution: bool
    wants_checkpoint: bool
    memory: WorkerMemory | None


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

    growth = take(order.state_key) or _started(order)
    if growth is None:
        return None
    board, singles = _board(order.problem.game, order.problem.rules)
    _in_memory[id(growth)] = growth
    others = sum(each.cells for each in list(_in_memory.values()) if each is not growth)
    most_cells = max(_LEAST_CELLS, _cells_that_fit(order.memory) - others)
    began = growth.seconds
    while not _is_done(growth, order):
        if growth.trail and growth.seconds - began >= order.seconds:
            break
        growth.step(board.bets, singles, most_cells)

    is_done, solution, checkpoint = _is_done(growth, order), None, None
    if (is_done or order.wants_solution) and growth.trail[-1].iteration > order.stored_iteration:
        proved = [defence.best for defence in growth.defences if defence.best]
        solution = grown_tables(board, order.problem.config_id, proved, growth.trail)
    if is_done or order.wants_checkpoint:
        checkpoint = growth.as_checkpoint()
    if not is_done:
        keep(order.state_key, growth)
    facts = (growth.iterations, growth.seconds - began, growth.nash_conv, growth.cells)
    return Grown(*facts, growth.is_full, is_done, solution, checkpoint)


def _is_done(growth: Growth, order: Slice) -> bool:
    if growth.iterations >= order.last_iteration:
        return True
    is_new_check = growth.iterations % CHECK_EVERY == 0 < growth.iterations - order.stored_iteration
    return is_new_check and order.target > 0 and growth.nash_conv <= order.target


def _started(order: Slice) -> Growth | None:
    from parlour.tasks.solving.growing.growth import Growth, cells_in

    if not order.start:
        return None if order.start is None else Growth()
    cells = cells_in(order.start)
    if order.memory and cells > _LEAST_CELLS and cells * PEAK_BYTES_PER_CELL > order.memory.limit:
        raise WorkFailed(
            f"its trees have grown to need about {in_bytes(cells * PEAK_BYTES_PER_CELL)} of "
            f"memory, and a worker has {in_bytes(order.memory.limit)}. What is stored stands."
        )
    return Growth.from_checkpoint(order.start)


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
