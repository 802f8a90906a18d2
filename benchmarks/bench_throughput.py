"""What the pipeline costs on top of the kernels."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from statistics import fmean

import numpy as np
from commands import parlour, scratch, sweep
from measuring import report, table_for

from parlour.flows.runtime.dispatcher import CHUNKS_A_SECOND
from parlour.flows.runtime.in_process import on_cluster
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.planning import plan
from parlour.flows.runtime.progress import Watcher
from parlour.flows.runtime.recording import recorded
from parlour.tasks.sweeps.reading import sweep_of_block
from parlour.warehouse.workspace import Workspace

_PLAYERS = [2, 3, 4, 5]
_CORES = 2
_SWEEP_SECONDS = 110
"""For the bare kernels. With the pipeline's costs that makes a sweep of about two minutes."""
_LARGE_CLUSTER = 500


def main() -> None:
    _long_sweep()
    counted = _coordinator_seconds(configurations=2000, games=1024, keep_games=0) / 2000
    report("coordinator's CPU time for a chunk", 1000 * counted, "ms")
    report("workers that it can feed with chunks of 1 s", 1 / counted, "")
    length = _LARGE_CLUSTER / CHUNKS_A_SECOND
    name = f"and with the {length:g} s chunks of a cluster of {_LARGE_CLUSTER}"
    report(name, length / counted, "", least=_LARGE_CLUSTER)
    kept = _coordinator_seconds(configurations=20, games=10**6, keep_games=10**6) / 20
    report("coordinator's CPU time for a million kept games", 1000 * kept, "ms")


def _long_sweep() -> None:
    """The bare kernel is sampled all through the sweep, as a shared machine's speed drifts."""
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


def _coordinator_seconds(configurations: int, **budget: int) -> float:
    """This process's CPU time, with Dask and storage. A small configuration is one chunk."""
    keys = {"strategy": "greedy", "seed": range(configurations), **budget}
    with scratch():
        workspace = Workspace(Path("results"), print)
        workspace.create()
        planned = plan(sweep_of_block("simulate", "shut_the_box", keys).requests, workspace)
        with recorded(workspace, "benchmark") as recording:
            recording.register(planned)
            with on_cluster(recording, RunOptions(workspace, Watcher(), _CORES)) as coordinator:
                start = time.process_time()
                coordinator.complete([each.job for each in planned])
            return time.process_time() - start
