"""A solved policy in the warehouse, which is solved first if there is none."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from parlour.base import WorkFailed, tell
from parlour.flows.runtime import Location, catalog, run_options, workspace_at
from parlour.games.contract import Round, Rules
from parlour.warehouse import Workspace, literal, reading


@dataclass(frozen=True)
class Policy:
    workspace: Workspace
    config_id: str
    label: str
    nash_conv: float
    player_values: Sequence[float]

    def chances(self, round_: Round) -> list[float]:
        """The chance of each of the round's actions. Of millions of rows, only these are read."""
        query = f"""
            SELECT action, probability FROM policies
            WHERE config_id = {literal(self.config_id)} AND player = {round_.player}
                AND infoset = {literal(round_.infoset)}
        """
        stored = dict(reading(self.workspace, catalog(), lambda db: db.sql(query).fetchall()))
        if stored.keys() != set(round_.actions):
            raise WorkFailed(f"the policy of {self.config_id} is no longer in the warehouse.")
        return [stored[action] for action in round_.actions]


def policy_for(game: str, rules: Rules, location: Location | None) -> Policy:
    """The current solve of these rules that is nearest to an equilibrium."""
    workspace = workspace_at(location)
    policy = _best_stored(workspace, game, rules)
    if policy is None:
        from parlour.flows.runtime import run_here
        from parlour.tasks.sweeps import sweep_of_block

        tell(f"These rules have not been solved yet. Solving them into {workspace.root} ...")
        outcome = run_here(sweep_of_block("solve", game, rules.model_dump()), run_options(location))
        policy = _best_stored(workspace, game, rules)
        if policy is None:
            raise WorkFailed(outcome.error or "the solve stored no policy.")
    return policy


def _best_stored(workspace: Workspace, game: str, rules: Rules) -> Policy | None:
    query = f"""
        SELECT params, config_id, label, nash_conv, player_values FROM solve_summary
        WHERE is_current AND game = {literal(game)} ORDER BY nash_conv, config_id
    """
    for params, *found in reading(workspace, catalog(), lambda db: db.sql(query).fetchall()):
        if rules.model_dump().items() <= (rules.added_later() | json.loads(params)).items():
            return Policy(workspace, *found)
    return None
