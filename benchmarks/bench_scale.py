"""Many configurations, many games, and much stored."""

import time
from pathlib import Path

from commands import parlour, quickest, scratch, sweep
from measuring import report

from parlour.flows.planning.plan import Plan
from parlour.tasks.sweeps.reading import read_sweep
from parlour.warehouse.workspace import Workspace


def main() -> None:
    few, many = (_small_configurations(count) for count in (2000, 20_000))
    report("2,000 configurations of 1,000 games", few, "s", most=120)
    report("20,000 of them, against 2,000", many / few, "×", most=12)

    with scratch():
        tenth = parlour("run", _hundred_configurations(100_000)).peak_bytes
    with scratch():
        file = _hundred_configurations(1_000_000)
        whole = parlour("run", file).peak_bytes
        report("coordinator's peak memory for 100 million games", whole / 1e6, "MB")
        report("against that for a tenth of the games", whole / tenth, "×", most=1.25)
        summary = quickest("sql", "FROM the_game_summary")
        report("a summary query, with 100 million games kept", summary, "s", most=1)
        start = time.perf_counter()
        assert not Plan(read_sweep(Path(file)), Workspace(Path("results"), print)).first
        report("planning a rerun of them", time.perf_counter() - start, "s", most=1)


def _small_configurations(count: int) -> float:
    with scratch():
        file = sweep(
            "the_game", strategy="simple", players="1..5", seed=f"1..{count // 5}", games=1000
        )
        return parlour("run", file).seconds


def _hundred_configurations(games: int) -> str:
    # The expert game is short, which keeps the benchmark so.
    return sweep("the_game", strategy="simple", min_play=4, seed="1..100", games=games)
