"""What is to be solved, and the two calls that workers make on it.

The coordinator imports this file, so the compiled code is imported only when a call is made.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from parlour.games.contract import Rules, Size, solving_of
from parlour.tasks import Configuration
from parlour.tasks.cfr.algorithms import Recipe, recipe_for
from parlour.tasks.cfr.budget import SolveBudget

if TYPE_CHECKING:
    import pyarrow as pa

    from parlour.tasks.cfr.lane import Check, Lane, Packed
    from parlour.tasks.cfr.tree import Model


@dataclass(frozen=True)
class Problem:
    config_id: str
    game: str
    rules: Rules
    algorithm: str
    seed: int

    @classmethod
    def of(cls, configuration: Configuration) -> Problem:
        options = dict(configuration.options)
        algorithm = options.pop("algorithm")
        options.pop("solver_revision", None)
        rules = solving_of(configuration.game).rules(**options)
        return cls(
            configuration.config_id, configuration.game, rules, algorithm, configuration.seed
        )

    @property
    def size(self) -> Size:
        return solving_of(self.game).size(self.rules)

    @property
    def recipe(self) -> Recipe:
        return recipe_for(solving_of(self.game), self.rules, self.algorithm)


def advance(problem: Problem, budget: SolveBudget, lane: Lane, until: int) -> Lane:
    """The lane at iteration `until`, or at the first check before it that meets a target."""
    from parlour.tasks.cfr.lane_slice import run_slice

    return run_slice(_model(problem.game, problem.rules), problem, budget, lane, until)


def write_up(problem: Problem, policy: Packed, trail: Sequence[Check]) -> dict[str, pa.Table]:
    """The tables of a solution. The last check of the trail is the policy's."""
    from parlour.tasks.cfr.solution import solution_tables

    return solution_tables(_model(problem.game, problem.rules), problem.config_id, policy, trail)


@lru_cache(maxsize=2)
def _model(game: str, rules: Rules) -> Model:
    from parlour.tasks.cfr.tree import build

    return build(solving_of(game).layout(rules))
