"""The calls that workers make on a simulation."""

import numpy as np

from parlour.tasks import Configuration
from parlour.tasks.players import here_or_guarded
from parlour.tasks.simulation.chunk import Chunk, Played, play_here


def play_chunk(chunk: Chunk) -> Played:
    """Plays a chunk: here, or in a guarded process if a plug-in takes part."""
    return here_or_guarded(play_here, chunk, chunk.configuration, chunk.time_limit)


def compile_kernels(configuration: Configuration) -> None:
    """Compiles what a configuration needs, ahead of its work, and plays nothing."""
    from parlour.tasks.players import table_for

    table_for(configuration).play(0, 0, np.zeros(1, np.int64))
