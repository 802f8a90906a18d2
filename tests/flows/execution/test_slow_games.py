"""Games that take a second or more each, in the pipeline."""

import time

import numpy as np

from parlour.games.the_game.rules import TheGameTable
from parlour.tasks.simulation.chunk import Chunk, play_here
from parlour.tasks.sweeps import sweep_of_block


def test_a_chunk_ends_soon_after_its_time_even_if_its_first_game_was_quick(monkeypatch):
    clock, play = [0.0], TheGameTable.play

    def slowly(table, first, count, cursor):
        clock[0] += sum(3.0 if game else 0.001 for game in range(first, first + count))
        return play(table, first, count, cursor)

    monkeypatch.setattr(TheGameTable, "play", slowly)
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    [goal] = sweep_of_block("simulate", "the_game", {}).goals
    chunk = Chunk(goal.requests[0].configuration, [range(1024)], 1.0, 0, True, False, 20)
    played = play_here(chunk, np.zeros(1, np.int64))
    assert (played.games, sum(map(len, played.unplayed))) == (2, 1022)


def test_a_tournament_with_no_names_leaves_the_searchers_out():
    [tournament] = sweep_of_block("tournament", "the_game", {}).goals
    entered = {request.configuration.seats[0].strategy for request in tournament.requests}
    assert "counter_signals" in entered
    assert not entered & {"searcher", "searcher_signals", "deep_searcher"}
