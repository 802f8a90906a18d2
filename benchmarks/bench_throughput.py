"""What the pipeline costs on top of the kernels."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from statistics import fmean

import numpy as np
from commands import parlour, scratch, sweep
from measuring import report, table_for

_PLAYERS = [2, 3, 4, 5]
_CORES = 2
_SWEEP_SECONDS = 110
"""For the bare kernels. With the pipeline's costs that makes a sweep of about two minutes."""


def main() -> None:
    """Times a long sweep, sampling the bare kernel all through it as a machine's speed drifts."""
    tables = [table_for("the_game", "best", players=players) for players in _PLAYERS]
    cursor = np.zeros(1, np.int64)

    def bare_seconds(games: int) -> float:
        """For one game of each configuration."""
        start = time.thread_time()
        for table in tables:
            table.play(0, games, cursor)
        return (time.thread_time() - start) / games

    bare_seconds(1)
    games = round(_SWEEP_SECONDS * _CORES / bare_seconds(100_000))
    samples = []
    with scratch(), ThreadPoolExecutor(1) as thread:
        file = sweep("the_game", strategy="best", players=_PLAYERS, games=games)
        run = thread.submit(parlour, "run", file, "--workers", str(_CORES))
        while wait([run], timeout=4).not_done:
            samples.append(bare_seconds(1000))
    seconds, ideal = run.result().seconds, games * fmean(samples) / _CORES
    name = f"a sweep of {seconds:.0f} s, against twice the bare kernel"
    report(name, 100 * ideal / seconds, "%", least=85)
