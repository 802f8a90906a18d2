"""Plays many games move by move, through any game's `GameState`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from parlour.games.agents.context import GameContext
from parlour.games.agents.faults import MOST_MOVES, GameFault, stuck
from parlour.games.agents.mcts import MCTS
from parlour.games.agents.seats import StateSeats
from parlour.games.agents.strategies import RANDOM, StateStrategy
from parlour.games.compiler import Seats, Strategy
from parlour.games.contract import GameState, Ints, Rules, Simulation, Table

COMMON: Mapping[str, Strategy] = MappingProxyType({"random": RANDOM, "mcts": MCTS})
"""The strategies that every game with a state has, unless it has its own under the name."""


class StateTable(Table):
    """Seats strategies of any kind, and gives the metrics that the game's own table would."""

    def __init__(self, simulation: Simulation[Any], rules: Rules, key: int, seats: Seats) -> None:
        if not isinstance(seats, StateSeats):
            seats = StateSeats(seats.players, interpreted=seats.interpreted)
        self.simulation, self.rules, self.key, self.seats = simulation, rules, key, seats

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        metrics, names = self.simulation.metrics, [player.name for player in self.seats.players]
        rows = [metrics(self.finished(n, cursor), names) for n in range(first, first + count)]
        for name in (name for name in self.simulation.columns if rows and name not in rows[0]):
            raise GameFault(f"gives no {name} in the `metrics` of a state")
        kinds = rows[0] if rows else self.simulation.columns
        return {name: np.array([row[name] for row in rows], np.int64) for name in kinds}

    def finished(
        self,
        game_index: int,
        cursor: Ints,
        watch: Callable[[GameState, Sequence[str]], None] | None = None,
    ) -> GameState:
        """Plays one game to its end. `watch` is shown the state and its moves before each move."""
        cursor[0] = game_index
        state = self.simulation.start(self.rules, self.key, game_index)
        assert state is not None
        self.seats.begin(state)
        context, choosers = GameContext(self.key, game_index, cursor), self.seats.choosers
        history = state.history
        for turn in range(MOST_MOVES):
            if (seat := state.mover) is None:
                return state
            if not (moves := state.legal_moves()):
                break
            if watch:
                watch(state, moves)
            state.make_move(move := choosers[seat](state, moves, context, turn))
            history.append((seat, move))
        raise stuck(state)

    def exact(self) -> Mapping[str, Mapping[int, float]]:
        return self.simulation.exact_optimum(self.rules)


def is_by_state(strategies: Iterable[Strategy | None]) -> bool:
    """Whether a table of these strategies is played move by move, in plain Python."""
    return any(isinstance(each, StateStrategy) for each in strategies)


def table_of(simulation: Simulation[Any], rules: Rules, key: int, seats: Seats) -> Table:
    """Sets a game up: at its own table, which is the faster, if that can seat all the players."""
    if is_by_state(player.strategy for player in seats.players) and not simulation.seats_agents:
        return StateTable(simulation, rules, key, seats)
    return simulation.table(rules, key, seats)


def strategies_of(simulation: Simulation[Any]) -> Mapping[str, Strategy]:
    """Gives all that can be named in a game: its own strategies, and then the `COMMON` ones."""
    own = simulation.strategies()
    return {**own, **{n: s for n, s in COMMON.items() if simulation.has_state and n not in own}}
