"""Finds stored solutions, and reads their policies. Hold the workspace's lock.

This reads the files, as the snapshot may not yet show what a run under way has solved.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from parlour.base import WorkFailed
from parlour.games.contract import LogitPolicy, PolicyTree, Rules, simulation_of
from parlour.results import catalog
from parlour.tasks import Configuration, Solution, keep
from parlour.tasks.solving.contract import Problem
from parlour.tasks.solving.growing import trees_in_policies, trees_in_table
from parlour.warehouse import CONFIGS, SOLUTIONS, Workspace, best_first, current_solves, rules_key
from parlour.warehouse.files import latest_bundles, read_bundle, read_records


def _solve_rows(workspace: Workspace) -> list[dict[str, Any]]:
    """The solves' rows of `configs`."""
    rows = read_records(workspace, CONFIGS).filter(pc.field("kind") == "solve").to_pylist()
    return list({row["config_id"]: row for row in rows}.values())


def read_solutions(workspace: Workspace, wanted: Collection[Configuration]) -> dict[str, Solution]:
    """Those of these that have any, by `config_id`."""
    by_id, found = {each.config_id: each for each in wanted}, {}
    for config_id, bundle in latest_bundles(workspace, SOLUTIONS, by_id).items():
        if tables := read_bundle(workspace, SOLUTIONS, bundle, ["summary"]):
            [row] = tables["summary"].to_pylist()
            hands, temperature = np.array(row["hand_chances"]), row["temperature"]
            found[config_id] = Solution(
                configuration=by_id[config_id],
                logit=LogitPolicy(hands, temperature) if temperature else None,
                **{n: row[n] for n in ("iterations", "nash_conv", "total_gain", "player_values")},
            )
    return found


def solutions_for(
    workspace: Workspace, game: str, rules: Collection[Rules]
) -> dict[Rules, list[Solution]]:
    """For each of these rules, its current solutions, the best first."""
    rows = _solve_rows(workspace)
    current = current_solves(rows, catalog().solve_revisions)
    ids = {each: current.get(rules_key(game, each.stated()), set()) for each in rules}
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
    config_id = solution.configuration.config_id
    bundle = latest_bundles(workspace, SOLUTIONS, [config_id]).get(config_id)
    name = "policy_tree" if bundle and "policy_tree" in bundle.tables else "policies"
    if name == "policies" and not from_rows:
        return []
    tables = read_bundle(workspace, SOLUTIONS, bundle, [name]) if bundle else None
    if tables is None:
        raise WorkFailed(f"the policy of {config_id} is damaged. Run again to mend it.")
    if name == "policy_tree":
        return trees_in_table(tables[name])
    problem = Problem.of(solution.configuration)
    return trees_in_policies(tables[name], problem.solving.layout(problem.rules))


def read_policy_tables(configuration: Configuration, workspace: Workspace) -> Any:
    """The `PolicyTables` that its seats play by. This takes the lock itself."""
    versions = configuration.policies
    with workspace.locked():
        config_ids = {version.partition(":")[0] for version in versions}
        found = _solutions_of(workspace, _solve_rows(workspace), config_ids).values()
        if gone := sorted(set(versions) - {each.version for each in found}):
            config_id, iterations, _ = gone[0].split(":")
            raise WorkFailed(
                f"it was played by the policy of {config_id} after {int(iterations):,} iterations, "
                "which has since been solved further or removed. Simulate again to use today's."
            )
        policies = {
            Problem.of(each.configuration).rules: each.logit or policy_trees(workspace, each)
            for each in sorted(found, key=lambda each: versions.index(each.version))
        }
    return simulation_of(configuration.game).book(policies)


def keep_policy_tables(configuration: Configuration, workspace: Workspace) -> None:
    """Has this process keep them, as a worker would."""
    if configuration.policy_tables_key:
        keep(configuration.policy_tables_key, read_policy_tables(configuration, workspace))


def _solutions_of(
    workspace: Workspace, rows: Sequence[Mapping[str, Any]], config_ids: Collection[str]
) -> dict[str, Solution]:
    wanted = [Configuration.from_row(row, {}) for row in rows if row["config_id"] in config_ids]
    return read_solutions(workspace, wanted)
