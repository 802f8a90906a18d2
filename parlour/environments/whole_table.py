"""PettingZoo's environment, in which every seat is an agent."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from parlour.base import BadInput, unknown
from parlour.environments.episodes import RENDER_MODES, Episodes, checked_render_mode
from parlour.games.contract import GameState


class WholeTableEnv(AECEnv):  # type: ignore[misc]
    """The agent `player_N` has seat N. Its reward is its payoff, when the game ends."""

    def __init__(self, episodes: Episodes, render_mode: str | None = None) -> None:
        self._episodes, self.render_mode = episodes, checked_render_mode(render_mode)
        self.metadata = {
            "name": f"parlour_{episodes.game}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.moves = list(episodes.observer.moves)
        """The move that each action stands for."""
        self._seats = {f"player_{seat}": seat for seat in range(episodes.rules.seat_count)}
        self.possible_agents, self.agents = list(self._seats), list[str]()
        self.agent_selection = self.possible_agents[0]
        self.action_spaces = {agent: episodes.action_space() for agent in self._seats}
        self.observation_spaces = {
            agent: Dict(
                observation=episodes.observation_space(),
                action_mask=Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self._seats
        }

    @property
    def game_state(self) -> GameState:
        """A copy of the game in progress, with every seat's secrets."""
        return self._episodes.state.copy()

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.begin(seed, options)
        self.agents = agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self.agent_selection = agents[self._episodes.state.mover or 0]

    def observe(self, agent: str) -> dict[str, Any]:
        if (seat := self._seats.get(agent)) is None:
            raise unknown("agent", agent, self._seats)
        episodes = self._episodes
        return {"observation": episodes.observation(seat), "action_mask": episodes.mask(seat)}

    def step(self, action: Any) -> None:
        """An action that the mask does not allow raises `BadInput`, and changes nothing."""
        episodes, state = self._episodes, self._episodes.state
        if not self.agents:
            raise BadInput("The game is over. Call reset() for the next.")
        if state.mover is None:
            self._was_dead_step(action)
            return
        episodes.play(episodes.observer.move_of(action))
        if state.mover is not None:
            self.agent_selection = self.possible_agents[state.mover]
            return
        self.rewards = dict(zip(self.agents, map(float, state.payoffs()), strict=True))
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[0]

    def render(self) -> str | None:
        """Gives the game so far in words, with every seat's secrets."""
        return self._episodes.told() if self.render_mode else None

    def close(self) -> None:
        """Does nothing, as it holds nothing open."""
