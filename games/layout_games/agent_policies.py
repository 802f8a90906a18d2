"""Turns an `Agent` into exact policies, by asking it at every infoset."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parlour.games.agents import Agent, chances_of, legal, values_of
from parlour.games.compiler import Player
from parlour.games.contract import Rules, Solving, round_at
from parlour.games.layout_games.mix import Mix
from parlour.games.layout_games.policies import tabulated
from parlour.games.layout_games.state import LayoutState
from parlour.games.trees import Floats, model_of


def policies_of_agent(solving: Solving[Any], rules: Rules, player: Player) -> list[Floats]:
    """Gives a policy for each seat that may open, since a view says which seat it is for."""
    model, agent = model_of(solving, rules), player.strategy
    assert isinstance(agent, Agent)
    mixes = (_AgentsMix(agent, solving, rules, opener) for opener in range(model.players))
    return [tabulated(model, mix, values_of(player, model.players)) for mix in mixes]


@dataclass
class _AgentsMix(Mix):
    agent: Agent
    solving: Solving[Any]
    round_rules: Rules
    opener: int

    def _chances(
        self, player: int, infoset: str, moves: Sequence[str], values: Mapping[str, Any]
    ) -> Mapping[str, float]:
        round_ = round_at(model_of(self.solving, self.round_rules).layout, infoset, player)
        state = LayoutState(self.solving, self.round_rules, round_, game_index=self.opener)
        spelt = state.legal_moves()
        found = chances_of(lambda rng: legal(self.agent.move(state, spelt, rng, values), spelt))
        return {move: found.get(own, 0) for own, move in zip(spelt, round_.actions, strict=True)}
