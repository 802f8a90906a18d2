"""The solvers that walk the whole tree: CFR and its relatives, and `auto` where it picks no other.

All of this decides results. Whoever changes it raises the revision of each solver affected.
"""

from parlour.games.contract import Size
from parlour.tasks.solving.contract import PROGRAM_BYTES, Assignment, Problem, SolveBudget, Solver
from parlour.tasks.solving.contract import SolveState, is_small, last_check
from parlour.tasks.solving.full_tree.recipes import Method, Recipe

_LARGE = 1_000_000
_DISCOUNTED = Method(discounted=True, power=2)
_DAMPED = Method(floored=True, predictive=True, damping=0.25, averages=False)


class FullTreeSolver(Solver):
    most_actions = 4_000_000_000  # Cells are numbered in 32 bits.

    def __init__(self, name: str, about: str, method: Method | None, revision: int = 1) -> None:
        """`method` is None for `auto`, which goes by the game."""
        self.name, self.about, self.method, self.revision = name, about, method, revision

    def recipe(self, problem: Problem) -> Recipe:
        if self.method:
            return Recipe(self.method)
        if problem.solving.is_duel(problem.rules):
            return Recipe(_DISCOUNTED, keeps_best=True)
        return Recipe(_DAMPED, 4 if problem.size.actions < _LARGE else 2, keeps_best=True)

    def default_budget(self, size: Size) -> SolveBudget:
        affordable = min(max(50_000_000_000 // size.actions, 1000), 2_000_000)
        return SolveBudget(round(affordable, 1 - len(str(affordable))))

    def last_iteration(self, problem: Problem, iterations: int) -> int:
        """One that keeps the best stops at a check, so more iterations see all that fewer did."""
        recipe = self.recipe(problem)
        share = max(1, iterations // recipe.searches)
        return recipe.searches * (last_check(share) if recipe.keeps_best else share)

    def least_memory(self, size: Size) -> int | None:
        """A worker's peak: the program, the tree, the solver's tables and the results as Arrow."""
        tables = 200 * size.turns + 90 * size.actions + (60 + 16 * size.beliefs) * size.infosets
        return None if is_small(size) else PROGRAM_BYTES + tables

    def resumed(self, assignment: Assignment) -> SolveState:
        from parlour.tasks.solving.full_tree.state import FullTreeState

        return FullTreeState(assignment, self.recipe(assignment.problem))


FULL_TREE_SOLVERS = [
    FullTreeSolver(
        "auto",
        "logit or growing where they are quicker; else dcfr for a zero-sum duel, or damped "
        "pcfr_plus from random starts. Keeps the best.",
        None,
        revision=2,
    ),
    FullTreeSolver(
        "cfr", "Regret matching (Zinkevich and others), the players updating in turn.", Method()
    ),
    FullTreeSolver(
        "cfr_plus",
        "CFR+ (Tammelin): regrets floored at 0, and iteration t weighing t.",
        Method(floored=True, power=1),
    ),
    FullTreeSolver("dcfr", "Discounted CFR (Brown and Sandholm), with 1.5, 0 and 2.", _DISCOUNTED),
    FullTreeSolver(
        "pcfr_plus",
        "Predictive CFR+ (Farina, Kroer and Sandholm), with iteration t weighing t squared.",
        Method(floored=True, predictive=True, power=2),
    ),
    FullTreeSolver(
        "gain",
        "Plays in proportion to the running sum of likelihood × gain (CoinGame-CFR).",
        Method(by_gain=True, averages=False),
    ),
]
