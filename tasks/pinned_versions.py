"""Finds the policies or weights that a printed name, such as `learned@482ae0`, stands for."""

import json
from collections.abc import Iterator
from typing import Any

from parlour.base import BadInput
from parlour.games.contract import Rules, simulation_of
from parlour.tasks.configuration import Configuration, SeatChoice, mark_of
from parlour.tasks.stored import Stored


def with_pinned_versions(configuration: Configuration, stored: Stored) -> Configuration:
    """Seats the version that each name with a mark stands for, or raises `BadInput`."""
    if not any(seat.pin for seat in configuration.seats):
        return configuration
    game, rules = configuration.game, configuration.rules
    seats = [_pinned(game, rules, s, stored) if s.pin else s for s in configuration.seats]
    return configuration.with_seats(seats)


def _pinned(game: str, rules: Rules, seat: SeatChoice, stored: Stored) -> SeatChoice:
    simulation, name = simulation_of(game), f"{seat.strategy}@{seat.pin}"
    for params, options in _stored_seats(game, stored) if seat.policies is not None else ():
        policies, weights = params.get("policies"), params.get("weights")
        takes_the_same = policies and bool(weights) == (seat.weights is not None)
        if takes_the_same and mark_of(policies, weights) == seat.pin:
            own = simulation.rounds_played_by(seat.strategy, simulation.rules(**options))
            if own != simulation.rounds_played_by(seat.strategy, rules):
                raise BadInput(f"{name} was solved for other rules than these.")
            return (seat.with_weights(weights) if weights else seat).with_policies(
                params["policies"]
            )
    if seat.weights is not None:
        learning = simulation.learning()
        trained = (each.version for each in stored.trainings(game))
        played = (params.get("weights", "") for params, _ in _stored_seats(game, stored))
        for version in (*(learning.shipped if learning else ()), *trained, *played):
            if mark_of(None, version) == seat.pin:
                return seat.with_weights(version).with_policies(())
    raise BadInput(
        f"no stored result of {game} has a seat {name}. To list them: "
        'parlour sql "SELECT DISTINCT game, unnest(seats) FROM configs"'
    )


def _stored_seats(game: str, stored: Stored) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Gives the `params` of each seat of each configuration, with the options of its rules."""
    for row in stored.configurations(game):
        options = json.loads(row["params"])
        seats = options.pop("seats", None) or [options.pop("strategy", {})]
        yield from ((seat, options) for seat in seats)
