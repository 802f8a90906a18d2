"""How busy one coordinator keeps a thousand slots.

The scheduler, the workers, the flow and the warehouse are real. The chunks only sleep, so that two
cores can stand in for a thousand: see `sleeping_worker.py`.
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

_WORKERS, _THREADS = 8, 125
_SLOTS = _WORKERS * _THREADS
_SECONDS = 300
_CONFIGURATIONS = 100


def main() -> None:
    seconds_a_game = game_seconds("the_game", "best", 20_000)
    with scratch(), _sleeping_cluster(seconds_a_game) as address:
        file = sweep("the_game", seed=f"1..{_CONFIGURATIONS}", games="unlimited")
        cost = parlour("run", file, "--scheduler", address, "--stop-after", f"{_SECONDS}s")
        began, ended, games = np.loadtxt("chunks.log").T
    slept = games.sum() * seconds_a_game
    busy = 100 * slept / (_SLOTS * (ended.max() - began.min()))
    report(f"{_SLOTS:,} slots busy, from the first chunk to the last", busy, "%", least=95)
    start, end = began.min() + _SECONDS / 4, began.min() + 3 * _SECONDS / 4
    middle = (np.clip(ended, start, end) - np.clip(began, start, end)).sum()
    report("the same, in the middle half of the run", 100 * middle / (_SLOTS * (end - start)), "%")
    report("chunks a second", len(games) / _SECONDS, "")
    report("the coordinator's share of one core", 100 * cost.cpu_seconds / cost.seconds, "%")


@contextmanager
def _sleeping_cluster(seconds_a_game: float) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    settings = {"SECONDS_A_GAME": str(seconds_a_game), "CHUNK_LOG": "chunks.log"}
    # Workers that sample a thousand sleeping threads would take the coordinator's cores.
    settings["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    preload = ["--preload", str(Path(__file__).with_name("sleeping_worker.py"))]
    worker = ["worker", address, "--host", "127.0.0.1", "--no-nanny", f"--nthreads={_THREADS}"]
    commands = [["scheduler", "--host", address], *[[*worker, *preload]] * _WORKERS]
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
            client.wait_for_workers(_WORKERS, timeout=180)
        yield address
