"""How busy one coordinator keeps ten thousand slots.

The scheduler, the workers, the flow and the warehouse are real. The chunks only sleep, so that two
cores can stand in for them all: see `sleeping_worker.py`.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from commands import parlour, scratch, sweep
from distributed import Client
from measuring import game_seconds, report

_WORKERS, _THREADS = 20, 500
_SLOTS = _WORKERS * _THREADS
_SECONDS = 300
_CONFIGURATIONS = 100


def main() -> None:
    seconds_a_game = game_seconds("the_game", "best", 20_000)
    with scratch(), sleeping_cluster(seconds_a_game, _WORKERS, _THREADS) as address:
        file = sweep("the_game", seed=f"1..{_CONFIGURATIONS}", games="unlimited")
        cost = parlour("run", file, "--scheduler", address, "--stop-after", f"{_SECONDS}s")
        began, ended, games = np.loadtxt("chunks.log").T
    slept = games.sum() * seconds_a_game
    busy = 100 * slept / (_SLOTS * (ended.max() - began.min()))
    report(f"{_SLOTS:,} slots busy, from the first chunk to the last", busy, "%", least=90)
    start, end = began.min() + _SECONDS / 4, began.min() + 3 * _SECONDS / 4
    middle = (np.clip(ended, start, end) - np.clip(began, start, end)).sum()
    report("the same, in the middle half of the run", 100 * middle / (_SLOTS * (end - start)), "%")
    report("the last chunk's end, after stop_after", ended.max() - began.min() - _SECONDS, "s")
    report("chunks a second", len(games) / _SECONDS, "")
    report("the coordinator's share of one core", 100 * cost.cpu_seconds / cost.seconds, "%")
    report("the coordinator's peak memory", cost.peak_bytes / 1e6, "MB", most=2000)


@contextmanager
def sleeping_cluster(seconds_a_game: float, workers: int, threads: int) -> Iterator[str]:
    """Gives the address of a cluster whose chunks sleep, and are noted in `chunks.log`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    settings = {"SECONDS_A_GAME": str(seconds_a_game), "CHUNK_LOG": "chunks.log"}
    # Workers that watch themselves as often as usual would take the coordinator's cores.
    settings["DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL"] = "1s"
    settings["DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL"] = "5s"
    settings["DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__GIL__ENABLED"] = "False"
    settings["DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL"] = "5s"
    settings["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    preload = ["--preload", str(Path(__file__).with_name("sleeping_worker.py"))]
    worker = ["worker", address, "--host", "127.0.0.1", "--no-nanny", f"--nthreads={threads}"]
    commands = [["scheduler", "--host", address], *[[*worker, *preload]] * workers]
    with ExitStack() as stack, Path("dask.log").open("wb") as log:
        for command in commands:
            process = subprocess.Popen(
                [Path(sys.executable).with_name("dask"), *command, *quiet],
                env=os.environ | settings,
                stderr=log,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=180)
        yield address
