"""Finds the weights that somebody is waiting for, and trains in threads where there are none."""

import numpy as np

from parlour.advice.waiting import run_first
from parlour.base import WorkFailed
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
    error = None
    if plan.first:
        error = run_first(plan, "No net has learnt these rules. Training one for about a minute")
    versions = weights.versions(plan.stored)
    if len(versions) < len(weights.wanted):
        raise WorkFailed(error or "the training was removed as it was being read. Try again.")
    for warning in plan.context.warnings:  # Those that no run has given.
        workspace.warn(warning)
    return {named: version for (_, named), version in versions.items()}


def trained_player(
    game: str, rules: Rules, workspace: Workspace, *, may_wait: bool
) -> TrainedPlayer:
    """Without a training or the time for one, it makes do with the nearest that is shipped."""
    learning, weights = learning_of(game), WeightsToPlay(game, [(rules, "")])
    fit = learning.shipped_for(rules)
    if not fit and may_wait and (workspace.is_writable or not workspace.exists):
        fit = chosen_versions(weights, workspace)[""]
    elif not fit:
        fit = weights.versions(StoredInWorkspace(workspace)).get((rules, ""))
    if not (version := fit or learning.nearest_shipped(rules)):
        raise WorkFailed(f"no net has learnt these rules. First run: parlour train {game}")
    data = np.frombuffer(read_weights(game, version, workspace), np.float32)
    strategy = simulation_of(game).strategies()[learning.strategy]
    return TrainedPlayer(Player(learning.strategy, strategy, weights=data), bool(fit))
