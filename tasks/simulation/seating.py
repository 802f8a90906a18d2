"""Gives a strategy that plays solved policies the ones that it is to play."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from parlour.games.contract import Rules, simulation_of
from parlour.tasks import (
    AnyRequest,
    Configuration,
    Goal,
    RunContext,
    Skipped,
    Steps,
    Stored,
    Upcoming,
)
from parlour.tasks.solving import PoliciesToPlay

RequestT = TypeVar("RequestT", bound=AnyRequest)


def solve_first(requests: Sequence[AnyRequest], run: RunContext) -> Steps[None]:
    """Sees to the solves that these requests, all for one game, are to play by."""
    if waiting := [each for each in requests if each.configuration.takes_policies]:
        rounds = (rules for each in waiting for rules in rounds_to_solve(each.configuration))
        policies = PoliciesToPlay(waiting[0].configuration.game, rounds)
        yield from policies.steps(run, is_listed=any(each.is_listed for each in waiting))


def seated(request: RequestT, stored: Stored) -> RequestT:
    """The request as it is to be made: with its policies, and with its numbers as stored."""
    request = with_best_policies(request, stored)
    twin = stored.twin_of(request.configuration)
    return request if twin is request.configuration else replace(request, configuration=twin)


def with_best_policies(request: RequestT, stored: Stored) -> RequestT:
    if not request.configuration.takes_policies:
        return request
    rounds = rounds_to_solve(request.configuration)
    best = PoliciesToPlay(request.configuration.game, rounds).best(stored)
    if any(rules not in best for rules in rounds):
        raise Skipped("waited for a solve, and had no games.")
    return with_policies(request, [best[rules].version for rules in rounds])


def with_policies(request: RequestT, versions: Sequence[str]) -> RequestT:
    if not versions:
        return request
    return replace(request, configuration=request.configuration.with_policies(versions))


class Play(Goal):
    """Makes one request that has strategies in seats, after any solves that those need."""

    def __init__(self, request: AnyRequest) -> None:
        self.requests = [request]

    def steps(self, run: RunContext) -> Steps[None]:
        self.upcoming = [Upcoming.of(self.requests[0])]
        yield from solve_first(self.requests, run)
        self.upcoming = ()
        yield [seated(self.requests[0], run.stored)]


def rounds_to_solve(configuration: Configuration) -> Sequence[Rules]:
    simulation = simulation_of(configuration.game)
    return simulation.solved_rounds(simulation.rules(**configuration.options))
