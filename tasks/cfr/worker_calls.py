"""The two calls that workers make on a solve.

The coordinator imports this file, so the compiled code is imported only when a call is made.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from parlour.games.contract import Rules, solving_of
from parlour.tasks.cfr.budget import SolveBudget
from parlour.tasks.cfr.problem import Problem

if TYPE_CHECKING:
    import pyarrow as pa

    from parlour.tasks.cfr.lane import Check, Lane, Packed
    from parlour.tasks.cfr.tree import Model


def advance(problem: Problem, budget: SolveBudget, lane: Lane, until: int) -> Lane:
    """The lane at iteration `until`, or at the first check before it that meets a target."""
    from parlour.tasks.cfr.lane_slice import run_slice

    return run_slice(_model(problem.game, problem.rules), problem, budget, lane, until)


def write_up(problem: Problem, policy: Packed, trail: Sequence[Check]) -> dict[str, pa.Table]:
    """The tables of a solution. The last check of the trail is the policy's."""
    from parlour.tasks.cfr.solution import full_tables

    return full_tables(_model(problem.game, problem.rules), problem, policy, trail)


@lru_cache(maxsize=2)
def _model(game: str, rules: Rules) -> Model:
    from parlour.tasks.cfr.tree import build

    return build(solving_of(game).layout(rules))
