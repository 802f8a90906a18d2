"""Plays many games of Shut the Box, and sets their exact distributions beside the optimum."""

import threading
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from parlour.games.compiler import Player, Seats
from parlour.games.contract import Ints, Table
from parlour.games.shut_the_box.engine import Plan, empty_plan, play_games, work_forward
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.positions import EITHER, Floats, box_for, prospects
from parlour.games.shut_the_box.strategies import STRATEGIES
from parlour.games.shut_the_box.view import ONE_DIE, RATE


class ShutTheBoxTable(Table):
    def __init__(self, rules: ShutTheBoxRules, key: int, seats: Seats) -> None:
        self.rules, self.key, self.seats = rules, key, seats
        self.box = box_for(rules)
        self._answers = seats.answers(RATE), seats.answers(ONE_DIE)
        self._of_thread = threading.local()

    @property
    def _plan(self) -> Plan:
        """The strategy's answers so far. Play adds to them, so each thread has its own."""
        if not hasattr(self._of_thread, "plan"):
            self._of_thread.plan = empty_plan(self.box)
        plan: Plan = self._of_thread.plan
        return plan

    def play(self, first: int, count: int, cursor: Ints) -> dict[str, Ints]:
        results = np.zeros((4, count), np.int64)
        play = self.seats.engine(play_games)
        play(self.box, self._plan, *self._answers, self.key, first, results, cursor)
        return dict(zip(("score", "turns", "low_history", "high_history"), results, strict=True))

    def exact(self) -> dict[str, dict[int, float]]:
        """The score and the turns; then the score, and whether the box is shut, with best play."""
        return self.endings() | optimum(self.rules)

    def endings(self) -> dict[str, dict[int, float]]:
        """The chance of each score, and of each number of turns."""
        scores, ranks = np.unique(self.box.scores, return_inverse=True)
        reach = np.zeros((len(ranks), self.box.tiles + 1))
        reach[-1, 0] = 1
        ends = np.zeros((len(scores), self.box.tiles + 1))
        self.seats.engine(work_forward)(self.box, self._plan, *self._answers, ranks, reach, ends)
        return {
            "score": _possible(scores.tolist(), ends.sum(axis=1)),
            "turns": _possible(range(self.box.tiles + 1), ends.sum(axis=0)),
        }


@lru_cache(maxsize=256)
def optimum(rules: ShutTheBoxRules) -> dict[str, dict[int, float]]:
    """Gives the chance of each score, and of shutting the box, with the best play for each."""
    seats = Seats([Player("optimal_score", STRATEGIES["optimal_score"])])
    best = ShutTheBoxTable(rules, 0, seats)
    shut = prospects(best.box, len(best.box.scores) - 1, EITHER).shut
    return {"optimal_score": best.endings()["score"], "optimal_shut": {0: 1 - shut, 1: shut}}


def _possible(values: Iterable[int], chances: Floats) -> dict[int, float]:
    return {value: float(chance) for value, chance in zip(values, chances, strict=True) if chance}
