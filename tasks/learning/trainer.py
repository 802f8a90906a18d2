"""Takes a training further, a batch of games at a time."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from parlour.games.contract import Ints, NetShape, Practice
from parlour.games.nets import WIDTH, Experience, Floats, decisions_in, empty_experience, layers_of
from parlour.games.nets import weight_count
from parlour.games.streams import draw, uniform
from parlour.tasks.learning.policy_gradient import DECISIONS_A_STEP, Learner, Settings, learn
from parlour.tasks.learning.progress import Progress
from parlour.tasks.learning.tables import GAMES_A_BATCH

_FIRST_ROOM = 4096
_FIRST_RATE, _WARM_UP_STEPS, _STEPS_AT_FULL_RATE = 3e-3, 100, 3000
_FIRST_ENTROPY, _STEPS_AT_FULL_ENTROPY = 0.022, 3000
_LEAST_ENTROPY, _LEAST_ENTROPY_OF_A_COUNTER = 0.004, 0.002
"""A counter has no need to hide its hand from a bot that does not learn."""
_PULL = 0.03
"""In self-play, where without it the policy would circle round an equilibrium and not settle."""
_AVERAGED_SHARE = 0.05
"""Of the steps so far."""


def untrained(shape: NetShape, key: int) -> Progress:
    policy = _first_weights(shape.context, shape.move, draw(key, 0))
    critic = _first_weights(shape.context, shape.move + shape.hidden, draw(key, 1))
    arrays = {"average": policy}
    for name, weights in (("policy", policy), ("critic", critic)):
        zeros = np.zeros_like(weights)
        arrays |= {name: weights, f"{name}_mean": zeros, f"{name}_squares": zeros}
    return Progress(arrays=arrays)


def _first_weights(context: int, move: int, key: int) -> Floats:
    """Uniform, with the variance that suits ReLU. All scores start near 0."""
    draws = [2 * uniform(key, index) - 1 for index in range(weight_count(context, move))]
    weights = np.array(draws, np.float32)
    inputs = math.sqrt(6 / (context + move))
    scales = (inputs, inputs, math.sqrt(6 / WIDTH), 0.0, 0.01)
    for layer, scale in zip(layers_of(weights, context), scales, strict=True):
        layer *= np.float32(scale)
    return weights


def settings_at(decisions: int, *, is_counter: bool) -> Settings:
    """They go by the decisions so far and by no budget, so that a training can be topped up."""
    steps = 1 + decisions / DECISIONS_A_STEP
    rate = _FIRST_RATE * min(1, steps / _WARM_UP_STEPS) / math.sqrt(1 + steps / _STEPS_AT_FULL_RATE)
    fading = math.sqrt(1 + steps / _STEPS_AT_FULL_ENTROPY)
    least, pull = (_LEAST_ENTROPY_OF_A_COUNTER, 0.0) if is_counter else (_LEAST_ENTROPY, _PULL)
    entropy = least + (_FIRST_ENTROPY - least) / fading
    return Settings(rate, entropy, pull, 1 / (1 + _AVERAGED_SHARE * steps))


def read_only(weights: Floats) -> Floats:
    """As seats have them. Numba would compile everything again for an array that can be written."""
    view = weights.view()
    view.flags.writeable = False
    return view


class Trainer:
    def __init__(self, shape: NetShape, tables: Sequence[Practice], *, is_counter: bool) -> None:
        """Game number n is played at `tables[n % len(tables)]`."""
        self._shape, self._is_counter = shape, is_counter
        self._experience = empty_experience(shape, _FIRST_ROOM)
        seating = [tables[game % len(tables)] for game in range(GAMES_A_BATCH)]
        self._games = {own: np.flatnonzero([each is own for each in seating]) for own in seating}

    def trained(self, start: Progress, games: int, seconds: float, cursor: Ints) -> Progress:
        """Goes on up to so many games, or for about so long, but for a batch at least."""
        self._compile(start, cursor)
        arrays = {name: array.copy() for name, array in start.arrays.items()}
        policy, critic = (
            Learner(arrays[name], arrays[f"{name}_mean"], arrays[f"{name}_squares"])
            for name in ("policy", "critic")
        )
        played, decisions, began = start.games, start.decisions, time.thread_time()
        while played < games and (played == start.games or time.thread_time() - began < seconds):
            experience = self._play(played, policy.weights, cursor)
            settings = settings_at(decisions, is_counter=self._is_counter)
            learn(self._shape, experience, policy, critic, arrays["average"], settings)
            played, decisions = played + GAMES_A_BATCH, decisions + decisions_in(experience)
        spent = start.seconds + time.thread_time() - began
        return replace(start, games=played, decisions=decisions, seconds=spent, arrays=arrays)

    def _compile(self, start: Progress, cursor: Ints) -> None:
        """Plays no games and learns from none, so that compiling is not timed."""
        self._experience.clear()
        spare = Learner(*np.zeros((3, len(start.arrays["policy"])), np.float32))
        next(iter(self._games)).play(
            np.arange(0), read_only(spare.weights), self._experience, cursor
        )
        learn(
            self._shape, self._experience, spare, spare, spare.weights, Settings(0.0, 0.0, 0.0, 0.0)
        )

    def _play(self, first: int, weights: Floats, cursor: Ints) -> Experience:
        while True:
            self._experience.clear()
            for table, games in self._games.items():
                table.play(first + games, read_only(weights), self._experience, cursor)
            if not self._experience.is_overfull:
                return self._experience
            self._experience = empty_experience(self._shape, 2 * len(self._experience.taken))
