"""Gives a strategy that takes a book its policies: which solves, those that lack, and the book."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from parlour.base import WorkFailed
from parlour.flows.runtime.stored_solves import (
    StoredSolve,
    all_solves,
    best_solves,
    can_be_seated,
    policy_trees,
    stored_solves,
)
from parlour.games.contract import Rules, simulation_of
from parlour.tasks import Configuration
from parlour.tasks.cfr import Problem
from parlour.tasks.sweeps import Request, request_to_seat
from parlour.warehouse import RUN_CONFIGS, Workspace
from parlour.warehouse.files import read_records


def solves_needed(
    requests: Sequence[Request], workspace: Workspace
) -> dict[Configuration, list[Request]]:
    """For each configuration that takes a book, the solves that it is to wait for, if unfinished.

    They are those of its rounds that are among the requests, and one for each round that has none
    stored. Any stored solve will do, unless it is such a one that was cut short.
    """
    rounds = {r.configuration: _rounds(r.configuration) for r in requests if _is_open(r)}
    if not rounds:
        return {}
    asked: dict[Rules, list[Request]] = {}
    for request in (each for each in requests if each.configuration.kind == "solve"):
        if can_be_seated(request.configuration):
            asked.setdefault(Problem.of(request.configuration).rules, []).append(request)
    earlier = read_records(workspace, RUN_CONFIGS).select(["config_id", "asked"])
    ever_asked = set(zip(*earlier.to_pydict().values(), strict=True))
    for game in {configuration.game for configuration in rounds}:
        own = {rules for each in rounds if each.game == game for rules in rounds[each]}
        stored = best_solves(workspace, game, own, to_seat=True)
        for rules in own - asked.keys():
            usual = request_to_seat(game, rules)
            was_begun = (usual.configuration.config_id, usual.budget.asked) in ever_asked
            is_best = rules in stored and stored[rules].configuration == usual.configuration
            asked[rules] = [usual] if rules not in stored or (was_begun and is_best) else []
    return {each: [r for rules in own for r in asked[rules]] for each, own in rounds.items()}


def with_policies(requests: Sequence[Request], workspace: Workspace) -> list[Request]:
    """Seats the best stored solve of each round, in the requests that take a book."""

    @cache
    def versions(game: str, rounds: tuple[Rules, ...]) -> list[str]:
        with workspace.locked():
            stored = best_solves(workspace, game, rounds, to_seat=True)
        if lacking := [rules for rules in rounds if rules not in stored]:
            label = request_to_seat(game, lacking[0]).configuration.label
            raise WorkFailed(f"it needs a solve of {game} {label}, and none is stored.")
        return [stored[rules].version for rules in rounds]

    def seated(open_: Configuration) -> Configuration:
        return open_.with_policies(versions(open_.game, _rounds(open_)))

    return [
        replace(r, configuration=seated(r.configuration)) if _is_open(r) else r for r in requests
    ]


def read_book(configuration: Configuration, workspace: Workspace) -> Any:
    with workspace.locked():
        policies = {
            solve.problem.rules: solve.logit or policy_trees(workspace, solve)
            for solve in _solves_at(configuration.policies, workspace)
        }
    return simulation_of(configuration.game).book(policies)


def _solves_at(versions: Sequence[str], workspace: Workspace) -> list[StoredSolve]:
    config_ids = {version.partition(":")[0] for version in versions}
    solves = stored_solves(
        workspace, [c for c in all_solves(workspace) if c.config_id in config_ids]
    )
    if gone := sorted(set(versions) - {solve.version for solve in solves}):
        config_id, iterations, _ = gone[0].split(":")
        raise WorkFailed(
            f"it was played by the policy of {config_id} after {int(iterations):,} iterations, "
            "which has since been solved further or removed. Simulate again to use today's."
        )
    return solves


def _is_open(request: Request) -> bool:
    return request.configuration.takes_book and not request.configuration.policies


def _rounds(configuration: Configuration) -> tuple[Rules, ...]:
    simulation = simulation_of(configuration.game)
    return tuple(simulation.solved_rounds(simulation.rules(**configuration.options)))
