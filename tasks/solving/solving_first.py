"""The steps that give some rules a policy that is fit to be played, and the choice of that policy.

The strategy `solved`, `parlour advise` and `parlour play` all go by these.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from parlour.base import counted
from parlour.games.contract import Rules, solving_of
from parlour.tasks import AnyRequest, Goal, RunContext, Solution, Steps, Stored
from parlour.tasks.solving.contract import Problem, SolveBudget, is_small
from parlour.tasks.solving.request import SolveRequest, solve_configuration
from parlour.tasks.solving.solvers import solver_of

_QUICK_SECONDS, _QUICK_TARGET = 60, 2e-3


class PoliciesToPlay(Goal):
    """The policies of some rounds of one game, each of which has rules of its own.

    Compiled code and advice need a `LogitPolicy` wherever the game has one. With `any_form`, a
    policy that is stored as rows will do there too. The `optional` rounds are never solved here.
    """

    requests = ()

    def __init__(
        self,
        game: str,
        rounds: Iterable[Rules],
        optional: Iterable[Rules] = (),
        *,
        any_form: bool = False,
    ) -> None:
        self.game, self.rounds, self._any_form = game, list(dict.fromkeys(rounds)), any_form
        self._optional = list(dict.fromkeys(optional))

    def steps(self, run: RunContext, *, is_listed: bool = True) -> Steps[None]:
        """Waits for the sweep's own solves of the rounds, and solves those that are still weak."""
        own = self.sweeps_own(run)
        asked = [Problem.of(request.configuration).rules for request in own]
        ended = yield [*own, *self._improvements({*self.rounds} - {*asked}, run.stored, is_listed)]
        # An unlimited solve that was stopped has had all the time that can be spared.
        stopped = {rules for rules, end in zip(asked, ended, strict=False) if end.was_stopped}
        yield self._improvements({*asked} - stopped, run.stored, is_listed)
        run.warnings += self.warnings(run.stored)

    def sweeps_own(self, run: RunContext) -> list[AnyRequest]:
        """Gives the solves of the rounds that the sweep itself asks for."""
        return list(filter(self._has_use_for, run.requests.get(SolveRequest.task, ())))

    def best(self, stored: Stored) -> dict[Rules, Solution]:
        """The solution to play, for each round that has one."""
        return {rules: own[0] for rules, own in self._usable(self.rounds, stored).items() if own}

    def good_optional(self, stored: Stored) -> list[Solution]:
        """Gives the best solution of each optional round, where that is good enough to play."""
        found = self._usable(self._optional, stored).values() if self._optional else ()
        return [own[0] for own in found if any(map(_is_good_enough, own))]

    def warnings(self, stored: Stored) -> list[str]:
        """Says how weak the weakest policy is, if any misses its target."""
        weak = [each for each in self.best(stored).values() if not _meets_target(each)]
        if not weak:
            return []
        worst = max(weak, key=lambda each: each.nash_conv)
        others = f" So do those of {counted(len(weak) - 1, 'other round')}." if weak[1:] else ""
        return [
            f"The policy of {self.game} {worst.configuration.label} misses its target: its "
            f"NashConv is {worst.nash_conv:.2g}, against {_usual_target(worst):g}.{others} "
            "`parlour solve` can take it further."
        ]

    def _improvements(
        self, rounds: Collection[Rules], stored: Stored, is_listed: bool
    ) -> list[SolveRequest]:
        """The usual solve of each round that has no good one.

        Where that is itself the best, it is asked for anyway, to be finished if it was cut short.
        """
        requests = []
        for rules, found in self._usable([r for r in self.rounds if r in rounds], stored).items():
            usual = _usual_request(self.game, rules, is_listed)
            if (
                not any(map(_is_good_enough, found))
                or found[0].configuration == usual.configuration
            ):
                requests.append(usual)
        return requests

    def _usable(self, rounds: Sequence[Rules], stored: Stored) -> Mapping[Rules, list[Solution]]:
        return {
            rules: [each for each in found if each.logit or not self._needs_logit(rules)]
            for rules, found in stored.solutions_for(self.game, rounds).items()
        }

    def _has_use_for(self, request: AnyRequest) -> bool:
        if request.configuration.game != self.game:
            return False
        problem = Problem.of(request.configuration)
        return problem.rules in (*self.rounds, *self._optional) and (
            not self._needs_logit(problem.rules) or solver_of(problem).gives_logit_policy
        )

    def _needs_logit(self, rules: Rules) -> bool:
        return not self._any_form and solving_of(self.game).why_no_logit_model(rules) is None


@lru_cache(maxsize=1024)
def _usual_request(game: str, rules: Rules, is_listed: bool) -> SolveRequest:
    configuration = solve_configuration(game, rules, "auto", 0)
    budget = _budget_to_play(Problem.of(configuration))
    return SolveRequest(configuration, budget, is_listed=is_listed, is_prerequisite=True)


@lru_cache(maxsize=1024)
def _budget_to_play(problem: Problem) -> SolveBudget:
    """The default budget. Since somebody is waiting, a large game gets a minute's worth."""
    solver, size = solver_of(problem), problem.size
    usual, quick = solver.default_budget(size), solver.iterations_within(size, _QUICK_SECONDS)
    if quick is None or is_small(size):
        return usual
    return SolveBudget(quick, max(_QUICK_TARGET, 2 * usual.target))


def _is_good_enough(solution: Solution) -> bool:
    problem = Problem.of(solution.configuration)
    iterations = _budget_to_play(problem).iterations or 0
    has_used_budget = solution.iterations >= solver_of(problem).last_iteration(problem, iterations)
    return has_used_budget or _meets_target(solution)


def _meets_target(solution: Solution) -> bool:
    return solution.nash_conv <= _usual_target(solution)


def _usual_target(solution: Solution) -> float:
    return _budget_to_play(replace(Problem.of(solution.configuration), algorithm="auto")).target
