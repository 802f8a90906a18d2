"""What a strategy loses by being a plug-in: bounds checks, and the guarded process."""

import time
from collections import Counter
from pathlib import Path

from measuring import report

from parlour.tasks.simulation.chunk import Chunk
from parlour.tasks.simulation.worker_calls import play_chunk
from parlour.tasks.sweeps.reading import sweep_of_block

_GAMES = 2**16


def main() -> None:
    plugin = f"{Path(__file__).parents[1]}/examples/the_game_restated.py:restated"
    keys = {"strategy": ["simple", plugin], "players": "1..5"}
    seconds = Counter[bool]()
    played = set()
    for request in sweep_of_block("simulate", "the_game", keys).requests:
        configuration = request.configuration
        chunk = Chunk(configuration, [range(_GAMES)], 60, _GAMES, True, False, time_limit=20)
        seconds[bool(configuration.plugins)] += min(_seconds(chunk) for _ in range(5))
        played.add(play_chunk(chunk).kept.decoded()["cards_left"].to_numpy().tobytes())
    assert len(played) == 5, "The plug-in no longer plays as simple does."
    report(
        "a plug-in that restates simple, against it", seconds[True] / seconds[False], "×", most=1.5
    )


def _seconds(chunk: Chunk) -> float:
    start = time.perf_counter()
    play_chunk(chunk)
    return time.perf_counter() - start
