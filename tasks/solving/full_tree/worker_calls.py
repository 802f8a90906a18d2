"""The two calls that workers make on a solve on the full tree.

The coordinator imports this file, so the compiled code is imported only when a call is made.
"""

from collections.abc import Sequence

import pyarrow as pa

from parlour.games.trees import model_of
from parlour.tasks.solving.contract import Check, Packed, Problem, SolveBudget
from parlour.tasks.solving.full_tree.recipes import Recipe
from parlour.tasks.solving.full_tree.search import Search


def advance(
    problem: Problem, recipe: Recipe, budget: SolveBudget, search: Search, until: int
) -> Search:
    """The search at iteration `until`, or at the first check before it that meets a target."""
    from parlour.tasks.solving.full_tree.search_slice import run_slice

    return run_slice(
        model_of(problem.solving, problem.rules), problem, recipe, budget, search, until
    )


def write_up(problem: Problem, policy: Packed, trail: Sequence[Check]) -> dict[str, pa.Table]:
    """The tables of a solution. The last check of the trail is the policy's."""
    from parlour.tasks.solving.full_tree.solution import full_tables

    return full_tables(model_of(problem.solving, problem.rules), problem, policy, trail)
