"""How many games one coordinator stores for each second of its CPU time, if all are kept.

The workers' chunks sleep in place of playing, but their games are encoded, sent and stored.
"""

from pathlib import Path

from bench_cluster import sleeping_cluster
from commands import parlour, scratch, sweep
from measuring import report

from parlour import sql

_WORKERS, _THREADS = 2, 64
_SECONDS_A_GAME = 9e-6
"""That of `best`, so the workers offer 14 million games a second."""
_CONFIGURATIONS, _GAMES_EACH = 40, 10_000_000


def main() -> None:
    with scratch():
        budget = {"games": _GAMES_EACH, "keep_games": _GAMES_EACH}
        file = sweep("the_game", seed=f"1..{_CONFIGURATIONS}", **budget)
        with sleeping_cluster(_SECONDS_A_GAME, _WORKERS, _THREADS) as address:
            cost = parlour("run", file, "--scheduler", address)
        games = int(sql("SELECT count(*) FROM the_game_games", workspace="results").iloc[0, 0])
        files = len(list(Path("results/data/games/the_game").iterdir()))
    assert games == _CONFIGURATIONS * _GAMES_EACH
    rate = games / cost.cpu_seconds / 1e6
    report("games kept for a CPU second of the coordinator", rate, "million", least=10)
    report("games in a file", games / files / 1e6, "million", least=1.3)
    report("the coordinator's peak memory", cost.peak_bytes / 1e6, "MB")
