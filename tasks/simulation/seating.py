"""Gives a strategy that plays solved policies or trained weights the ones that it is to play."""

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
from parlour.tasks.learning import WeightsToPlay
from parlour.tasks.solving import PoliciesToPlay

RequestT = TypeVar("RequestT", bound=AnyRequest)


def policies_first(requests: Sequence[AnyRequest], run: RunContext) -> Steps[None]:
    """Sees to the solves and trainings that these requests, all for one game, are to play by."""
    if waiting := [each for each in requests if each.configuration.takes_policies]:
        rounds = (rules for each in waiting for rules in rounds_to_solve(each.configuration))
        policies = PoliciesToPlay(waiting[0].configuration.game, rounds)
        yield from policies.steps(run, is_listed=any(each.is_listed for each in waiting))
    if waiting := [each for each in requests if each.configuration.takes_weights]:
        weights = WeightsToPlay.of([each.configuration for each in waiting])
        yield from weights.steps(run, is_listed=any(each.is_listed for each in waiting))


def seated(request: RequestT, stored: Stored) -> RequestT:
    """The request as it is to be made: with its policies, and with its numbers as stored."""
    request = with_best_policies(request, stored)
    twin = stored.twin_of(request.configuration)
    return request if twin is request.configuration else replace(request, configuration=twin)


def with_best_policies(request: RequestT, stored: Stored) -> RequestT:
    configuration = request.configuration
    if configuration.takes_policies:
        rounds = rounds_to_solve(configuration)
        best = PoliciesToPlay(configuration.game, rounds).best(stored)
        if any(rules not in best for rules in rounds):
            raise Skipped("waited for a solve, and had no games.")
        configuration = configuration.with_policies([best[rules].version for rules in rounds])
    if configuration.takes_weights:
        weights = WeightsToPlay.of([configuration])
        versions = weights.versions(stored)
        if len(versions) < len(weights.wanted):
            raise Skipped("waited for a training, and had no games.")
        configuration = configuration.with_weights({n: v for (_, n), v in versions.items()})
    return replace(request, configuration=configuration)


def seated_like(request: RequestT, model: Configuration) -> RequestT:
    """With the policies and weights of a configuration that differs only in its parameters."""
    configuration = request.configuration
    if model.policies:
        configuration = configuration.with_policies(model.policies)
    pairs = zip(configuration.seats, model.seats, strict=True)
    if versions := {own.weights or "": other.weights for own, other in pairs if other.weights}:
        configuration = configuration.with_weights(versions)
    return replace(request, configuration=configuration)


class Play(Goal):
    """Makes one request that has strategies in seats, after any solves and trainings for them."""

    def __init__(self, request: AnyRequest) -> None:
        self.requests = [request]

    def steps(self, run: RunContext) -> Steps[None]:
        self.upcoming = [Upcoming.of(self.requests[0])]
        yield from policies_first(self.requests, run)
        self.upcoming = ()
        yield [seated(self.requests[0], run.stored)]


def rounds_to_solve(configuration: Configuration) -> Sequence[Rules]:
    simulation = simulation_of(configuration.game)
    return simulation.solved_rounds(simulation.rules(**configuration.options))
