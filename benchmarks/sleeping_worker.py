"""Preloaded into a Dask worker, has its chunks sleep for as long as they would play.

Each gives results of the real size, and notes in a file when it began and ended.
"""

import os
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import wraps

import numpy as np
from distributed import Worker

from parlour.base import EncodedGames
from parlour.tasks.simulation import chunk as chunks, worker_calls
from parlour.tasks.simulation.chunk import Chunk, Played

_SECONDS_A_GAME = float(os.environ["SECONDS_A_GAME"])
_CARDS_LEFT = np.random.default_rng(0).poisson(9, 2**20)
_VALUES = 60
"""How many values a large histogram of The Game has."""
_LOG = os.open(os.environ["CHUNK_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)


def dask_setup(worker: Worker) -> None:
    """Keeps waiting threads asleep, since thousands that wake now and then fill two cores.

    A thread that waits for the GIL wakes at each switch interval, and an idle one of Dask's own
    pool once a second.
    """
    sys.setswitchinterval(1)
    os.nice(10)  # A real cluster's workers take no time from its scheduler or the coordinator.
    worker.executors["default"] = ThreadPoolExecutor(worker.state.nthreads)


@wraps(worker_calls.play_chunk)
def play_chunk(chunk: Chunk) -> Played:
    began, config_id = time.time(), chunk.configuration.config_id
    games = sum(map(len, chunk.blocks))
    time.sleep(games * _SECONDS_A_GAME)
    os.write(_LOG, f"{began} {time.time()} {games}\n".encode())
    counted = [(block, {"cards_left": _histogram(len(block))}) for block in chunk.blocks]
    spans = (range(b.start, min(b.stop, chunk.keep_below)) for b in chunk.blocks)
    kept = {span: {"cards_left": np.resize(_CARDS_LEFT, len(span))} for span in spans if span}
    rows = EncodedGames.of(chunk.configuration.game, config_id, kept) if kept else None
    histograms = chunks._histogram_table(config_id, counted)
    return Played(games, games * _SECONDS_A_GAME, [], histograms, rows, None)


def _histogram(games: int) -> Counter[int]:
    return Counter(dict.fromkeys(range(_VALUES), games // _VALUES)) + Counter({0: games % _VALUES})


worker_calls.play_chunk = play_chunk
