"""Finds the weights that somebody is waiting for, and first trains any that are unfinished."""

import numpy as np

from parlour.base import WorkFailed
from parlour.flows import execution
from parlour.flows.planning import Plan, StoredInWorkspace
from parlour.games.compiler import Player
from parlour.games.contract import Rules, TrainedPlayer, simulation_of
from parlour.results.policies import read_weights
from parlour.tasks.learning import WeightsToPlay, learning_of
from parlour.tasks.sweeps import Sweep
from parlour.warehouse import Workspace


def chosen_versions(weights: WeightsToPlay, workspace: Workspace) -> dict[str, str]:
    """For one table: by the training that is named, or by the empty text."""
    plan = Plan(Sweep(f"train {weights.game}", [weights], kinds=["train"]), workspace)
    is_any_lacking = len(weights.versions(plan.stored)) < len(weights.wanted)
    error = None
    if plan.first and (is_any_lacking or workspace.is_writable):
        why = "learnt" if is_any_lacking else "finished learning"
        error = execution.run_first(
            plan, f"No net has {why} these rules. Training one for about a minute"
        )
        warnings = [error] if error else []  # The run has given any others.
    else:
        warnings = weights.warnings(plan.stored)
    versions = weights.versions(plan.stored)
    if len(versions) < len(weights.wanted):
        raise WorkFailed(error or "the training was removed as it was being read. Try again.")
    for warning in warnings:
        workspace.warn(warning)
    return {named: version for (_, named), version in versions.items()}


def trained_player(
    game: str, rules: Rules, workspace: Workspace, *, may_wait: bool
) -> TrainedPlayer:
    """Gives the net for some rules: the nearest shipped one if none is finished, nor can be now."""
    learning, weights = learning_of(game), WeightsToPlay(game, [(rules, "")])
    fit = learning.shipped_for(rules)
    if not fit and may_wait and (workspace.is_writable or not workspace.exists):
        fit = chosen_versions(weights, workspace)[""]
    elif not fit:
        fit = weights.finished_for(rules, StoredInWorkspace(workspace))
    if not (version := fit or learning.nearest_shipped(rules)):
        raise WorkFailed(f"no net has learnt these rules. First run: parlour train {game}")
    data = np.frombuffer(read_weights(game, version, workspace), np.float32)
    strategy = simulation_of(game).strategies()[learning.strategy]
    return TrainedPlayer(Player(learning.strategy, strategy, weights=data), bool(fit))
