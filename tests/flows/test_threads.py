"""`simulate` uses every core, even for one configuration."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from tables import table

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
