"""`simulate` uses every core, even for one configuration."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tables import table

from parlour.games.contract.registry import simulation_of
from parlour.games.shut_the_box import Policy


def test_two_threads_play_one_table_of_shut_the_box_at_the_same_time():
    both_are_playing, has_waited = threading.Barrier(2), threading.local()

    def rate(choice):
        if not vars(has_waited):
            has_waited.index = both_are_playing.wait(10)
        return choice.shut

    box = table("shut_the_box", Policy(rate), interpreted=True)
    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(lambda _: box.play(0, 20, np.zeros(1, np.int64)), range(2))
    assert one["score"].tolist() == other["score"].tolist()


@pytest.mark.parametrize("game", ["the_game", "liars_dice", "coin_game", "shut_the_box"])
def test_python_goes_on_while_a_kernel_plays(game):
    """Without `nogil`, this thread could see the cursor only before the call and after it."""
    games, cursor, seen = 2**15, np.zeros(1, np.int64), set()
    played = table(game, simulation_of(game).default_strategy)
    played.play(0, 1, cursor)
    with ThreadPoolExecutor(1) as thread:
        for _ in range(100):  # A busy machine may let a whole call go by unseen.
            playing = thread.submit(played.play, 0, games, cursor)
            while not playing.done():
                seen.add(int(cursor[0]))
            if midway := {each for each in seen if 0 < each < games - 1}:
                break
    assert midway
