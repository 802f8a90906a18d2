"""The calls that workers make on a simulation."""

from functools import partial

import numpy as np

from parlour.tasks import Configuration
from parlour.tasks.players import failure, fetch_data, guarded
from parlour.tasks.simulation.chunk import Chunk, Played, play_here


def play_chunk(chunk: Chunk) -> Played:
    """Plays a chunk: here, or in a guarded process if a plug-in takes part."""
    if chunk.configuration.plugins:
        blame, needs = partial(failure, chunk.configuration), fetch_data(chunk.configuration)
        return guarded(play_here, chunk, chunk.time_limit, blame, needs)
    return play_here(chunk, np.zeros(1, np.int64))


def compile_kernels(configuration: Configuration) -> None:
    """Compiles what a configuration needs, ahead of its work, and plays nothing."""
    from parlour.tasks.players import table_for

    table_for(configuration).play(0, 0, np.zeros(1, np.int64))
