"""Gives a strategy that plays solved policies or trained weights the ones that it is to play."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from parlour.games.contract import PlayedRounds, simulation_of
from parlour.tasks import AnyRequest, Configuration, Goal, RunContext, SeatChoice, Skipped, Steps
from parlour.tasks import Stored, Upcoming, with_pinned_versions
from parlour.tasks.learning import WeightsToPlay
from parlour.tasks.solving import PoliciesToPlay, named_solve

RequestT = TypeVar("RequestT", bound=AnyRequest)
_Need = PoliciesToPlay | WeightsToPlay


def policies_first(requests: Sequence[AnyRequest], run: RunContext) -> Steps[None]:
    """Sees to the solves and trainings that these requests, all for one game, are to play by."""
    waiting = [each for each in requests if each.configuration.may_wait]
    tables = [with_pinned_versions(each.configuration, run.stored) for each in waiting]
    is_listed, needs = any(each.is_listed for each in waiting), list[_Need]()
    if policies := policies_to_solve(tables):
        needs.append(policies)
    if with_nets := [each for each in tables if each.takes_weights]:
        needs.append(WeightsToPlay.of(with_nets))
    own = (request for need in needs for request in need.sweeps_own(run))
    run.awaited |= {request.key: request for request in own if request.budget.is_endless}
    named = {solve.key: solve for each in tables for solve in named_solves(each)}
    yield [replace(each, is_listed=is_listed) for each in named.values()]
    for need in needs:
        yield from need.steps(run, is_listed=is_listed)


def seated(request: RequestT, stored: Stored) -> RequestT:
    """The request as it is to be made: with its policies, and with its numbers as stored."""
    request = with_best_policies(request, stored)
    twin = stored.twin_of(request.configuration)
    return request if twin is request.configuration else replace(request, configuration=twin)


def with_best_policies(request: RequestT, stored: Stored) -> RequestT:
    if not request.configuration.may_wait:
        return request
    configuration = with_pinned_versions(request.configuration, stored)
    if configuration.takes_policies:
        configuration = with_stored_policies(configuration, stored)
    if configuration.takes_weights:
        weights = WeightsToPlay.of([configuration])
        versions = weights.versions(stored)
        if len(versions) < len(weights.wanted):
            raise Skipped("waited for a training, and had no games.")
        configuration = configuration.with_weights({n: v for (_, n), v in versions.items()})
    return replace(request, configuration=configuration)


def with_stored_policies(configuration: Configuration, stored: Stored) -> Configuration:
    def versions(seat: SeatChoice) -> list[str]:
        game, (rounds, optional) = configuration.game, _rounds(configuration, seat)
        policies = PoliciesToPlay(game, rounds, optional)
        if seat.solve_keys:
            named = [named_solve(game, rules, seat.solve_keys).configuration for rules in rounds]
            found = [stored.solutions(named).get(each.config_id) for each in named]
        else:
            found = [*map(policies.best(stored).get, rounds), *policies.good_optional(stored)]
        if None in found:
            raise Skipped("waited for a solve, and had no games.")
        return [each.version for each in found if each]

    return configuration.with_policies(versions)


def seated_like(request: RequestT, model: Configuration) -> RequestT:
    """With the policies and weights of a configuration that differs only in its parameters."""
    seats = []
    for own, other in zip(request.configuration.seats, model.seats, strict=True):
        own = own.with_policies(other.policies) if other.policies else own
        seats.append(own.with_weights(other.weights) if other.weights else own)
    return replace(request, configuration=request.configuration.with_seats(seats))


class Play(Goal):
    """Makes one request that has strategies in seats, after any solves and trainings for them."""

    def __init__(self, request: AnyRequest) -> None:
        self.requests = [request]

    def steps(self, run: RunContext) -> Steps[None]:
        if self.requests[0].configuration.may_wait:
            self.upcoming = [Upcoming.of(self.requests[0])]
            yield from policies_first(self.requests, run)
            self.upcoming = ()
        yield [seated(self.requests[0], run.stored)]


def policies_to_solve(tables: Sequence[Configuration]) -> PoliciesToPlay | None:
    """Gives the rounds of which some seat plays the best solve, if there are any."""
    played = [
        _rounds(table, seat)
        for table in tables
        for seat in {each.name: each for each in table.seats}.values()
        if seat.policies == () and not seat.solve_keys
    ]
    needed = [rules for each in played for rules in each.needed]
    optional = [rules for each in played for rules in each.optional]
    return PoliciesToPlay(tables[0].game, needed, optional) if needed or optional else None


def named_solves(configuration: Configuration) -> list[AnyRequest]:
    """Those that its seats name. Raises `BadInput` if their keys are wrong."""
    return [
        named_solve(configuration.game, rules, seat.solve_keys)
        for seat in configuration.seats
        if seat.solve_keys and not seat.pin
        for rules in _rounds(configuration, seat).needed
    ]


def _rounds(configuration: Configuration, seat: SeatChoice) -> PlayedRounds:
    return simulation_of(configuration.game).rounds_played_by(seat.strategy, configuration.rules)
