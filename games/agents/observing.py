"""Turns states into arrays, for the environments and for the policies that are trained in them."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour.base import BadInput
from parlour.games.agents.faults import GameFault, deed_of
from parlour.games.agents.strategies import Agent
from parlour.games.contract import Encoding, GameState, IllegalMove

Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]


class Observer:
    """Reads states of one game and one set of rules. A mistake in its encoding is a `GameFault`."""

    def __init__(self, state: GameState) -> None:
        """Takes the shape of every observation from this state's."""
        self.rules = state.rules
        try:
            encoding = state.encoding(state.rules)
        except Exception as error:
            raise GameFault(f"{deed_of(error)}, in `encoding(rules)`") from error
        if not isinstance(encoding, Encoding):
            raise GameFault(
                "has no method `encoding` that gives an Encoding of its moves and views"
            )
        self.moves, self.bounds = list(encoding.moves), encoding.bounds
        self._numbers = encoding.numbers
        self._actions = {move: action for action, move in enumerate(self.moves)}
        for move in (move for move, count in Counter(self.moves).items() if count > 1):
            raise GameFault(f"has the move {move!r} twice in its encoding")
        self.shape = self._array(state, state.mover or 0).shape

    def observation(self, state: GameState, seat: int) -> Observation:
        """Gives a seat's view as numbers. Nothing else of the state goes into it."""
        array = self._array(state, seat)
        if array.shape != self.shape:
            raise GameFault(f"encodes one view in the shape {self.shape}, and one in {array.shape}")
        return array

    def mask(self, moves: Sequence[str]) -> Mask:
        """Gives a number for each action: 1 for these moves, and 0 for the rest."""
        mask = np.zeros(len(self.moves), np.int8)
        for move in moves:
            if move not in self._actions:
                raise GameFault(f"has the legal move {move!r}, which its encoding does not list")
            mask[self._actions[move]] = 1
        return mask

    def move_of(self, action: Any) -> str:
        """Gives the move that an action stands for, or raises `BadInput` if it is no action."""
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < len(self.moves):
            raise BadInput(
                f"an action is a whole number from 0 to {len(self.moves) - 1}, got {action!r:.60}."
            )
        return self.moves[number]

    def _array(self, state: GameState, seat: int) -> Observation:
        try:
            numbers = self._numbers(state.view(seat))
        except Exception as error:
            raise GameFault(deed_of(error)).with_traceback(error.__traceback__) from error
        try:
            array = np.array(numbers, np.float32, ndmin=1)
            if 0 < array.size == np.count_nonzero(np.isfinite(array)):  # Quicker than `all`.
                return array
        except (TypeError, ValueError):
            pass
        raise GameFault(f"encodes a view as {numbers!r:.80}, which is no list of finite numbers")


class PolicyAgent(Agent):
    """Plays by `function(observation, mask, rng)`, with the arrays that the environments give.

    It returns an action, or else a chance for each action, by which one of the legal ones is drawn.
    Further arguments, with defaults, are parameters.
    """

    takes = "an observation, a mask and an rng"

    def __init__(self, function: Callable[..., Any], *, about: str = "") -> None:
        super().__init__(function, about=about)
        self._observer: Observer | None = None

    def move(
        self, state: GameState, moves: Sequence[str], rng: Random, values: Mapping[str, Any]
    ) -> str:
        if not (observer := self._observer) or observer.rules is not state.rules:
            observer = self._observer = Observer(state)
        observation = observer.observation(state, state.mover or 0)
        answer = self._function(observation, observer.mask(moves), rng, **values)
        if list(np.shape(answer)) == [len(observer.moves)]:
            return _drawn(dict(zip(observer.moves, answer, strict=True)), moves, rng)
        try:
            return observer.move_of(answer)
        except BadInput:
            raise IllegalMove(
                f"answered {answer!r:.60}, which is neither an action from 0 to "
                f"{len(observer.moves) - 1} nor a chance for each"
            ) from None


def _drawn(chances: Mapping[str, Any], moves: Sequence[str], rng: Random) -> str:
    weights = [float(chances[move]) for move in moves]
    if not min(weights) >= 0 < sum(weights) < math.inf:
        raise IllegalMove(
            f"gave its legal moves the chances {weights!r:.80}, of which none may be below 0, and "
            "one must be above"
        )
    return rng.choices(moves, weights)[0]
