"""The solver `logit`."""

from typing import Any

from parlour.games.contract import Rules, Size, Solving
from parlour.tasks.solving.contract import Assignment, Problem, SolveBudget, Solver, SolveState

_LARGE = 1_000_000
_MOST_ITERATIONS = 80_000
_DEFAULT_SECONDS = 240


class LogitSolver(Solver):
    name = "logit"
    about = "Follows logit equilibria as they cool (McKelvey, Palfrey, Turocy). For the coin game."
    auto_offset = 200
    goes_on_past_target = True
    gives_logit_policy = True

    def why_not(self, solving: Solving[Any], rules: Rules) -> str | None:
        return solving.why_no_logit_model(rules)

    def is_quickest(self, solving: Solving[Any], rules: Rules) -> bool:
        return True

    def default_budget(self, size: Size) -> SolveBudget:
        return SolveBudget(self.iterations_within(size, _DEFAULT_SECONDS))

    def iterations_within(self, size: Size, seconds: float) -> int:
        count = int(min(_MOST_ITERATIONS, seconds / (1.3e-5 * size.beliefs * size.turns**0.36)))
        return round(count, 2 - len(str(count)))

    def last_iteration(self, problem: Problem, iterations: int) -> int:
        searches = _searches_for(problem)
        return searches * max(1, iterations // searches)

    def resumed(self, assignment: Assignment) -> SolveState:
        from parlour.tasks.solving.logit.state import LogitState

        return LogitState(assignment, _searches_for(assignment.problem))


def _searches_for(problem: Problem) -> int:
    is_dealt = not problem.solving.layout(problem.rules).chosen
    return 1 if is_dealt else 6 if problem.size.turns < _LARGE else 4


LOGIT = LogitSolver()
