"""Finds stored solves by their rules, and reads their policies. Hold the workspace's lock.

This reads the files, as the snapshot may not yet show what a run under way has solved.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from parlour.base import WorkFailed, digest
from parlour.games.contract import LogitPolicy, PolicyTree, Rules, solving_of
from parlour.tasks import Configuration
from parlour.tasks.cfr import Problem, current_revisions
from parlour.warehouse import CONFIGS, SOLUTIONS, Workspace
from parlour.warehouse.files import StoredBundle, latest_bundles, read_bundle, read_records


@dataclass(frozen=True)
class StoredSolve:
    configuration: Configuration
    bundle: StoredBundle
    nash_conv: float
    player_values: list[float]
    logit: LogitPolicy | None

    @property
    def problem(self) -> Problem:
        return Problem.of(self.configuration)

    @property
    def version(self) -> str:
        """Stands for its policy. The NashConv tells apart two that had more or less memory."""
        return f"{self.bundle.config_id}:{self.bundle.version}:{digest(self.nash_conv)[:4]}"


def all_solves(workspace: Workspace) -> list[Configuration]:
    rows = read_records(workspace, CONFIGS)
    solves = rows.filter(pc.field("kind") == "solve").to_pylist()
    return list({Configuration.from_row(row, {}) for row in solves})


def stored_solves(workspace: Workspace, wanted: Collection[Configuration]) -> list[StoredSolve]:
    """Those of these that have a solution, the nearest to an equilibrium first."""
    by_id, found = {each.config_id: each for each in wanted}, []
    for config_id, bundle in latest_bundles(workspace, SOLUTIONS, by_id).items():
        if tables := read_bundle(workspace, SOLUTIONS, bundle, ["summary"]):
            [row] = tables["summary"].to_pylist()
            hands, temperature = np.array(row["hand_chances"]), row["temperature"]
            logit = LogitPolicy(hands, temperature) if temperature else None
            found.append(
                StoredSolve(by_id[config_id], bundle, row["nash_conv"], row["player_values"], logit)
            )
    return sorted(found, key=lambda each: (each.nash_conv, each.bundle.config_id))


def best_solves(
    workspace: Workspace, game: str, rules: Collection[Rules], *, to_seat: bool = False
) -> dict[Rules, StoredSolve]:
    """For each of these rules that today's code has solved, the solve nearest to an equilibrium.

    A game that has a shortcut can seat only a policy that was found by it.
    """
    solving, revisions = solving_of(game), current_revisions()
    stated = [each.stated() for each in rules]

    def is_wanted(solve: Configuration) -> bool:
        options = dict(solve.options)
        algorithm, revision = options.pop("algorithm"), options.pop("solver_revision", 1)
        is_current = solve.code_revision == solving.revision
        return is_current and revision in revisions.get(algorithm, ()) and options in stated

    wanted = [each for each in all_solves(workspace) if each.game == game and is_wanted(each)]
    wanted = [each for each in wanted if not to_seat or can_be_seated(each)]
    return {each.problem.rules: each for each in reversed(stored_solves(workspace, wanted))}


def can_be_seated(solve: Configuration) -> bool:
    problem = Problem.of(solve)
    return problem.chosen_algorithm == "logit" or problem.solving.can_grow(problem.rules)


def policy_trees(workspace: Workspace, solve: StoredSolve) -> list[PolicyTree]:
    """Each player's policy, in a game that has default moves."""
    from parlour.tasks.growing import trees_in_policies, trees_in_table

    name = "policy_tree" if "policy_tree" in solve.bundle.tables else "policies"
    tables = read_bundle(workspace, SOLUTIONS, solve.bundle, [name])
    if tables is None:
        raise WorkFailed(
            f"the policy of {solve.bundle.config_id} is damaged. Run again to mend it."
        )
    if name == "policy_tree":
        return trees_in_table(tables[name])
    return trees_in_policies(tables[name], solve.problem.solving.layout(solve.problem.rules))
