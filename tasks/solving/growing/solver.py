"""The solver `growing`."""

from typing import Any

from parlour.base import in_bytes, spoken_time
from parlour.games.contract import Rules, Size, Solving
from parlour.tasks.solving.contract import PROGRAM_BYTES, Assignment, Problem, SolveBudget, Solver
from parlour.tasks.solving.contract import SolveState, is_small
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY, most_bytes, most_seconds

_DEFAULT_SECONDS = 240
_USUAL_SHARE = 4 / 15
"""About how much of `most_seconds` a solve takes: less with nothing wild, and more in Perudo."""
_TARGETS = ((24, 1e-4), (30, 5e-4), (36, 2e-3), (42, 5e-3), (1000, 1e-2))
"""The NashConv that the default iterations mostly reach, by the bits of the full tree's turns."""
_LONG = 100
"""The seconds, at most, from which a solve says what it will cost."""
_LEAST_HANDS_OF_A_LONG_SOLVE = 50


class GrowingSolver(Solver):
    name = "growing"
    about = "CFR on partial trees that grow where a best response gains. For Liar's Dice."
    revision, sound_revisions = 2, (1,)
    auto_offset = 100

    def why_not(self, solving: Solving[Any], rules: Rules) -> str | None:
        why = "needs a game that says what is played off the tree, as liars_dice does"
        return None if solving.can_grow(rules) else why

    def is_quickest(self, solving: Solving[Any], rules: Rules) -> bool:
        return not is_small(solving.size(rules))

    def default_budget(self, size: Size) -> SolveBudget:
        target = next(target for bits, target in _TARGETS if size.turns <= 2**bits)
        return SolveBudget(self.iterations_within(size, _DEFAULT_SECONDS), target)

    def iterations_within(self, size: Size, seconds: float) -> int:
        count, most = 100, seconds / _USUAL_SHARE
        while most_seconds(size, count + (step := 10 ** (len(str(count)) - 2))) <= most:
            count += step
        return count

    def last_iteration(self, problem: Problem, iterations: int) -> int:
        return max(CHECK_EVERY, iterations - iterations % CHECK_EVERY)

    def least_memory(self, size: Size) -> int:
        return 0

    def cost(self, size: Size, iterations: int) -> float:
        return most_seconds(size, iterations)

    def forecast(self, assignment: Assignment) -> str | None:
        size, name, last = assignment.problem.size, assignment.name, assignment.last_iteration
        goal = f"NashConv {assignment.budget.target:g}" if assignment.budget.target else ""
        if assignment.budget.is_endless:
            return f"{name} grows until {goal or 'it is stopped'}, in all of a worker's memory."
        seconds = most_seconds(size, last) - most_seconds(size, assignment.stored_iterations)
        if seconds < _LONG or size.beliefs < _LEAST_HANDS_OF_A_LONG_SOLVE:
            return None
        memory = in_bytes(PROGRAM_BYTES + most_bytes(size, last))
        return (
            f"{name}: {last:,} iterations take up to about {spoken_time(seconds)} of one "
            f"core and {memory} of memory." + (f" It ends sooner at {goal}." if goal else "")
        )

    def resumed(self, assignment: Assignment) -> SolveState:
        from parlour.tasks.solving.growing.state import GrowingState

        return GrowingState(assignment)


GROWING = GrowingSolver()
