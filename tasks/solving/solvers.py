"""The list of solvers, and what `auto` stands for."""

from collections.abc import Mapping
from typing import Any

from parlour.games.contract import Rules, Solving
from parlour.tasks.solving.contract import Problem, Solver
from parlour.tasks.solving.full_tree import FULL_TREE_SOLVERS
from parlour.tasks.solving.growing import GROWING
from parlour.tasks.solving.logit import LOGIT

SOLVERS: Mapping[str, Solver] = {each.name: each for each in [*FULL_TREE_SOLVERS, LOGIT, GROWING]}


def chosen_solver(solving: Solving[Any], rules: Rules, algorithm: str) -> Solver:
    """The solver that makes a solve. For `auto` that is the first that is quickest, if any is."""
    able = (each for each in SOLVERS.values() if not each.why_not(solving, rules))
    quickest = (each for each in able if each.is_quickest(solving, rules))
    return next(quickest, SOLVERS["auto"]) if algorithm == "auto" else SOLVERS[algorithm]


def solver_of(problem: Problem) -> Solver:
    return chosen_solver(problem.solving, problem.rules, problem.algorithm)


def solver_options(solving: Solving[Any], rules: Rules, algorithm: str) -> dict[str, Any]:
    """What a solve's `params` say of its solver. Revision 1 is unsaid, as it was at first."""
    solver = chosen_solver(solving, rules, algorithm)
    revision = solver.revision if solver.name == algorithm else _revision_under_auto(solver)
    return {"algorithm": algorithm} | ({"solver_revision": revision} if revision > 1 else {})


def current_revisions() -> dict[str, tuple[int, ...]]:
    """For each algorithm, the revisions that `solver_options` may give."""
    current = {name: (solver.revision,) for name, solver in SOLVERS.items()}
    chosen = (_revision_under_auto(each) for each in SOLVERS.values() if each.auto_offset)
    return {**current, "auto": (*current["auto"], *chosen)}


def sound_revisions() -> dict[str, tuple[int, ...]]:
    """For each algorithm, the earlier revisions whose solves may still be played."""
    sound = {name: solver.sound_revisions for name, solver in SOLVERS.items()}
    chosen = (
        revision + each.auto_offset
        for each in SOLVERS.values()
        if each.auto_offset
        for revision in each.sound_revisions
    )
    return {**sound, "auto": (*sound["auto"], *chosen)}


def _revision_under_auto(solver: Solver) -> int:
    assert solver.auto_offset, f"auto stands for {solver.name}, which so needs an auto_offset"
    return solver.revision + solver.auto_offset
