"""The CPU time that one game of each searcher takes with its defaults, at its dearest table."""

import numpy as np
from measuring import cpu_seconds, report, table_for

GAMES = 20


def seconds_a_game(strategy: str, players: int) -> float:
    table, cursor = table_for("the_game", strategy, players=players), np.zeros(1, np.int64)
    table.play(0, 1, cursor)
    return cpu_seconds(lambda: table.play(0, GAMES, cursor), repeats=1) / GAMES


def main() -> None:
    for strategy in ("searcher", "searcher_signals", "deep_searcher"):
        dearest = max(seconds_a_game(strategy, players) for players in range(1, 6))
        report(f"The Game, {strategy}", dearest, "s", most=2)
