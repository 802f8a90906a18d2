"""Plays any game move by move, and measures what a designer asks of its rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from parlour.games.agents.table import StateTable
from parlour.games.contract import GameState, Ints, Rules, Simulation

_MILLION = 1_000_000


class PlaytestTable(StateTable):
    """Gives the metrics that the view `playtests` reads, in place of the game's own."""

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        rows = [self._measured(game, cursor) for game in range(first, first + count)]
        names = rows[0] if rows else ()
        return {name: np.array([row[name] for row in rows], np.int64) for name in names}

    def exact(self) -> dict[str, dict[int, float]]:
        return {}

    def _measured(self, game_index: int, cursor: Ints) -> dict[str, int]:
        offered: list[int] = []
        state = self.finished(game_index, cursor, lambda _, moves: offered.append(len(moves)))
        payoffs = state.payoffs()
        metrics = {
            "moves": len(offered),
            "choices": sum(offered),
            "spare_choices": sum(offered) - len(offered),  # It gives the covariance of those two.
            "payoff_millionths": round(_MILLION * sum(payoffs) / len(payoffs)),
        }
        if has_rivals(self.simulation, self.rules):
            metrics |= _of_rivals(payoffs, _order_of_play(state))
        return metrics


def has_rivals(simulation: Simulation[Any], rules: Rules) -> bool:
    """Tells whether seats play against each other under these rules, which may seat only one."""
    return simulation.rivals and rules.seat_count > 1


def _order_of_play(state: GameState) -> list[int]:
    """Gives the seats by their first moves. Any that never moved follow, on from the opener."""
    movers, count = [seat for seat, _ in state.history], state.seat_count
    opener = movers[0] if movers else 0
    return list(dict.fromkeys([*movers, *((opener + step) % count for step in range(count))]))


def _of_rivals(payoffs: Sequence[float], order: Sequence[int]) -> dict[str, int]:
    """A seat wins if none has more and some have less. So partners win, as do all but a loser."""
    least, most, count = min(payoffs), max(payoffs), len(payoffs)
    won = [int(least < payoff == most) for payoff in payoffs]
    winners, mean = sum(won), sum(payoffs) / count
    metrics = {
        "drawn": int(not winners),
        "winners": winners,
        "stake_millionths": round(_MILLION * (most - least)),
    }
    places = {f"place_{place}": seat for place, seat in enumerate(order, 1)}
    for name, seat in {"seat_0": 0, **places}.items():
        metrics[f"{name}_won"] = won[seat]
        metrics[f"{name}_edge"] = won[seat] * count - winners
        metrics[f"{name}_gain_millionths"] = round(_MILLION * (payoffs[seat] - mean))
    return metrics
