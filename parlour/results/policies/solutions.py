"""Finds stored solutions, and reads their policies. Hold the workspace's lock.

This reads the files, as the snapshot may not yet show what a run under way has solved.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from parlour.base import WorkFailed
from parlour.games.contract import LogitPolicy, PolicyTree, Rules, simulation_of
from parlour.games.layout_games import LayoutSimulation
from parlour.results import catalog
from parlour.tasks import Configuration, Solution
from parlour.tasks.solving.contract import Problem
from parlour.tasks.solving.growing import trees_in_policies, trees_in_table
from parlour.warehouse import CONFIGS, SOLUTIONS, Workspace, best_first, playable_solves, rules_key
from parlour.warehouse.files import StoredBundle, bundle_at, latest_bundles, read_bundle
from parlour.warehouse.files import read_records


def _solve_rows(workspace: Workspace) -> list[dict[str, Any]]:
    """The solves' rows of `configs`."""
    rows = read_records(workspace, CONFIGS).filter(pc.field("kind") == "solve").to_pylist()
    return list({row["config_id"]: row for row in rows}.values())


def read_solutions(workspace: Workspace, wanted: Collection[Configuration]) -> dict[str, Solution]:
    """Those of these that have any, by `config_id`."""
    by_id = {each.config_id: each for each in wanted}
    bundles = latest_bundles(workspace, SOLUTIONS, by_id).items()
    found = {key: _solution_in(workspace, bundle, by_id[key]) for key, bundle in bundles}
    return {key: solution for key, solution in found.items() if solution}


def _solution_in(
    workspace: Workspace, bundle: StoredBundle, configuration: Configuration
) -> Solution | None:
    if not (tables := read_bundle(workspace, SOLUTIONS, bundle, ["summary"])):
        return None
    [row] = tables["summary"].to_pylist()
    hands, temperature = np.array(row["hand_chances"]), row["temperature"]
    return Solution(
        configuration=configuration,
        logit=LogitPolicy(hands, temperature) if temperature else None,
        **{name: row[name] for name in ("iterations", "nash_conv", "total_gain", "player_values")},
    )


def solutions_for(
    workspace: Workspace, game: str, rules: Collection[Rules]
) -> dict[Rules, list[Solution]]:
    """For each of these rules, the solutions that may be played, the best first."""
    rows = _solve_rows(workspace)
    playable = playable_solves(rows, catalog().solve_revisions)
    ids = {each: playable.get(rules_key(game, each.stated()), {}) for each in rules}
    found = _solutions_of(workspace, rows, set().union(*ids.values()))
    nash_convs = {config_id: each.nash_conv for config_id, each in found.items()}
    return {each: [found[n] for n in best_first(own, nash_convs)] for each, own in ids.items()}


def solutions_starting_with(workspace: Workspace, prefix: str) -> list[Solution]:
    rows = _solve_rows(workspace)
    named = {row["config_id"] for row in rows if row["config_id"].startswith(prefix)}
    return list(_solutions_of(workspace, rows, named).values())


def policy_trees(
    workspace: Workspace, solution: Solution, *, from_rows: bool = True
) -> list[PolicyTree]:
    """Each player's policy, in a game with default moves. Unless `from_rows`, only if so stored."""
    name, table = _policy_table(workspace, solution, ["policy_tree", *["policies"] * from_rows])
    if name != "policies":
        return trees_in_table(table) if name else []
    problem = Problem.of(solution.configuration)
    return trees_in_policies(table, problem.solving.layout(problem.rules))


def read_policy_tables(game: str, versions: Sequence[str], workspace: Workspace) -> Any:
    """The `PolicyTables` of these solutions. This takes the lock itself."""
    simulation = simulation_of(game)
    with workspace.locked():
        rows = {row["config_id"]: row for row in _solve_rows(workspace)}
        policies = {
            Problem.of(each.configuration).rules: _policy_rows(workspace, each)
            if isinstance(simulation, LayoutSimulation)
            else each.logit or policy_trees(workspace, each)
            for each in (_solution_at(workspace, rows, version) for version in versions)
        }
    return simulation.policy_tables(policies)


def _policy_rows(
    workspace: Workspace, solution: Solution
) -> dict[tuple[int, str], dict[str, float]]:
    _, table = _policy_table(workspace, solution, ["policies"])
    rows: dict[tuple[int, str], dict[str, float]] = {}
    for row in table.to_pylist():
        rows.setdefault((row["player"], row["infoset"]), {})[row["action"]] = row["probability"]
    return rows


def _policy_table(
    workspace: Workspace, solution: Solution, names: Sequence[str]
) -> tuple[str, Any]:
    """The first of these tables that the solution has, with its name. None if it has none."""
    config_id = solution.configuration.config_id
    bundle = bundle_at(workspace, SOLUTIONS, solution.version)
    bundle = bundle or latest_bundles(workspace, SOLUTIONS, [config_id]).get(config_id)
    name = next((each for each in names if bundle and each in bundle.tables), "")
    if not name and "policies" not in names:
        return name, None
    tables = read_bundle(workspace, SOLUTIONS, bundle, [name]) if bundle and name else None
    if tables is None:
        raise WorkFailed(f"the policy of {config_id} is damaged. Run again to mend it.")
    return name, tables[name]


def _solution_at(workspace: Workspace, rows: Mapping[str, Any], version: str) -> Solution:
    config_id, iterations, _ = version.split(":")
    bundle = bundle_at(workspace, SOLUTIONS, version)
    if bundle and config_id in rows:
        found = _solution_in(workspace, bundle, Configuration.from_row(rows[config_id], {}))
        if found:
            return found
    raise WorkFailed(
        f"it was played by the policy of {config_id} after {int(iterations):,} iterations, "
        "which has since been removed. Simulate again to use today's."
    )


def _solutions_of(
    workspace: Workspace, rows: Sequence[Mapping[str, Any]], config_ids: Collection[str]
) -> dict[str, Solution]:
    wanted = [Configuration.from_row(row, {}) for row in rows if row["config_id"] in config_ids]
    return read_solutions(workspace, wanted)
