"""How much of a solve is wanted, and how much memory it takes."""

import math
from dataclasses import dataclass
from typing import Self

from parlour.base import BadInput, in_bytes, in_figures
from parlour.games.contract import Size
from parlour.tasks import WorkerMemory
from parlour.tasks.cfr.problem import Problem

DEFAULT_TARGET = 1e-4
PROGRAM_BYTES = 350_000_000
_MOST_ACTIONS = 4_000_000_000
"""Cells are numbered in 32 bits."""


@dataclass(frozen=True)
class SolveBudget:
    iterations: int | None
    """None for no limit."""
    target: float = DEFAULT_TARGET
    """The NashConv at which to stop, or 0 for none."""
    gain_target: float = 0.0
    """The total gain at which to stop, or 0 for none."""

    @property
    def asked(self) -> int | None:
        return self.iterations

    @property
    def is_endless(self) -> bool:
        return self.iterations is None

    def is_met(self, nash_conv: float, total_gain: float | None) -> bool:
        goals = ((nash_conv, self.target), (total_gain, self.gain_target))
        return any(goal and figure is not None and figure <= goal for figure, goal in goals)

    def nearness(self, nash_conv: float | None) -> float:
        """How near the target is, from 0 to 1, given that each decimal place takes longer."""
        if nash_conv is None or not 0 < self.target < nash_conv < 1:
            return 0.0
        return (math.log(nash_conv) / math.log(self.target)) ** 2

    def joined(self, other: Self) -> Self:
        return type(self)(
            self.iterations and other.iterations and max(self.iterations, other.iterations),
            min(self.target, other.target),
            min(self.gain_target, other.gain_target),
        )


def default_iterations(size: Size) -> int:
    """A round number that takes some minutes of one core, in all but the largest games."""
    affordable = min(max(50_000_000_000 // size.actions, 1000), 2_000_000)
    return round(affordable, 1 - len(str(affordable)))


def bytes_needed(size: Size) -> int:
    """A worker's peak: the program, the tree, the solver's tables and the results as Arrow."""
    per_infoset = 60 + 16 * size.beliefs
    return PROGRAM_BYTES + 200 * size.turns + 90 * size.actions + per_infoset * size.infosets


def is_small(size: Size) -> bool:
    """Whether it fits wherever Parlour itself does, so that no limit need be looked up."""
    return size.actions < 250_000


def refuse_if_too_large(what: str, problem: Problem, memory: WorkerMemory | None) -> None:
    size = problem.size
    needed = bytes_needed(size)
    if memory and needed > memory.limit * memory.usable_share:
        limit = f"a worker has {in_bytes(memory.limit)}"
        if needed <= memory.limit:
            limit += f", but Dask pauses it at {memory.usable_share:.0%} of that"
    elif size.actions > _MOST_ACTIONS:
        limit = f"the solver holds at most {_MOST_ACTIONS:,} actions"
    else:
        return
    raise BadInput(
        f"{what} is too large to solve: its {in_figures(size.infosets)} infosets need about "
        f"{in_bytes(needed)} of memory, and {limit}."
        + (
            " algorithm=growing needs no full tree."
            if problem.solving.can_grow(problem.rules)
            else ""
        )
    )
