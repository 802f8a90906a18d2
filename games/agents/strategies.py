"""Strategies that answer from a `GameState`, and so can play any game that has one."""

from __future__ import annotations

import inspect
import pickle
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, TypeAlias

from parlour.base import BadInput
from parlour.games.agents.context import GameContext
from parlour.games.agents.faults import GameFault, deed_of
from parlour.games.compiler import Parameter, Rule, Strategy, about_of
from parlour.games.contract import GameState, Rules, Simulation

Chooser: TypeAlias = Callable[[GameState, Sequence[str], GameContext, int], str]
"""Picks a move, given the state, its legal moves, the context and the number of moves so far."""


class StateStrategy(Strategy):
    """A way of playing that has no rules for an engine to ask, and picks among the legal moves."""

    is_trusted = False
    """Whether it is Parlour's own. Then its moves are not checked, and an error is the game's."""

    def __init__(self, about: str, parameters: Mapping[str, Parameter] = {}) -> None:
        super().__init__({}, about=about)
        self.parameters = dict(parameters)

    def chooser(self, values: Mapping[str, Any]) -> Chooser:
        """Gives what picks one seat's moves, game after game, with a value for each parameter."""
        raise NotImplementedError

    def refusal(self, simulation: Simulation[Any], rules: Rules) -> str | None:
        """Gives the reason, if it cannot play a game under these rules."""
        return None if simulation.has_state else "it has no `GameState`"


class Agent(StateStrategy):
    """Plays any game by `function(view, moves, rng)`, which returns one of the moves.

    It is plain Python. The view and the list of moves are its own to change, and `rng` is a
    `random.Random` that is new at each move. Further arguments, with defaults, are parameters.
    """

    takes = "a view, the moves and an rng"

    def __init__(self, function: Callable[..., str], *, about: str = "") -> None:
        try:
            inspect.signature(function).bind_partial({}, [], None)
        except (TypeError, ValueError):
            raise BadInput(f"{type(self).__name__} takes a function of {self.takes}.") from None
        from_the_rng: Any = partial(function, {}, [])
        from_the_rng.__name__ = name = getattr(function, "__name__", "the function")
        rule: Rule[Any, str] = Rule(from_the_rng)
        if given := rule.memory_argument or rule.weights_argument or rule.policy_tables_argument:
            raise BadInput(f"{name} cannot be given {given}: an Agent goes by its view alone.")
        super().__init__(about or about_of(function), rule.parameters)
        self._function = function

    def chooser(self, values: Mapping[str, Any]) -> Chooser:
        return lambda state, moves, context, turn: self.move(
            state, moves, context.rng(turn), values
        )

    def move(
        self, state: GameState, moves: Sequence[str], rng: Random, values: Mapping[str, Any]
    ) -> str:
        """Gives the function's answer to a copy of the mover's view."""
        try:
            view = pickle.loads(pickle.dumps(state.view(state.mover or 0)))
        except Exception as error:
            raise GameFault(deed_of(error)).with_traceback(error.__traceback__) from error
        return self._function(view, list(moves), rng, **values)


class _Random(StateStrategy):
    is_trusted = True

    def chooser(self, values: Mapping[str, Any]) -> Chooser:
        return _any_move


def _any_move(state: GameState, moves: Sequence[str], context: GameContext, turn: int) -> str:
    try:
        return moves[context.draws[turn] % len(moves)]
    except IndexError:
        context.draw_up_to(turn)
        return moves[context.draws[turn] % len(moves)]


RANDOM = _Random("Makes each legal move equally often.")
