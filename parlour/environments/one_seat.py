"""Gymnasium's environment, in which the learner has one seat among Parlour's strategies."""

from typing import Any

from gymnasium import Env

from parlour.base import BadInput
from parlour.environments.episodes import RENDER_MODES, Episodes, checked_render_mode
from parlour.games.agents import Mask, Observation
from parlour.games.contract import GameState


class OneSeatEnv(Env[Observation, Any]):
    """A step is the learner's move and the rivals' replies. The last one's reward is the payoff."""

    def __init__(self, episodes: Episodes, render_mode: str | None = None) -> None:
        assert episodes.rivals
        self._episodes, self._seat = episodes, episodes.rivals.learner
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 1}
        self.moves = list(episodes.observer.moves)
        """The move that each action stands for."""
        self.action_space = episodes.action_space()
        self.observation_space = episodes.observation_space()
        self._is_forfeited = False

    @property
    def game_state(self) -> GameState:
        """A copy of the game in progress, with every seat's secrets."""
        return self._episodes.state.copy()

    def action_masks(self) -> Mask:
        """Gives 1 for each action that is legal now, and 0 for the rest."""
        episodes = self._episodes
        return episodes.observer.mask(()) if self._is_forfeited else episodes.mask(self._seat)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._episodes.begin(seed, options)
        super().reset(seed=seed)
        self._is_forfeited = False
        return self._episodes.observation(self._seat), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action that the mask does not allow ends the episode, with a penalty."""
        episodes, state, reward = self._episodes, self._episodes.state, 0.0
        if self._is_forfeited or state.mover is None:
            raise BadInput("The game is over. Call reset() for the next.")
        if episodes.allows(move := episodes.observer.move_of(action)):
            episodes.play(move)
        else:
            self._is_forfeited, reward = True, episodes.penalty
        if state.mover is None:
            reward = float(state.payoffs()[self._seat])
        is_over = self._is_forfeited or state.mover is None
        return episodes.observation(self._seat), reward, is_over, False, self._info()

    def render(self) -> Any:
        """Gives the game so far in words, as the learner has seen it."""
        return self._episodes.told() if self.render_mode else None

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks(), "illegal_action": self._is_forfeited}
