"""The coordinator's side of a solve.

Lanes advance in rounds, all to the same iteration. Where a round ends depends on the clock, but
no result does: a solve ends at the first check at which any lane meets the target, and whatever
the other lanes have done beyond that check is kept for later and otherwise ignored.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from parlour.tasks import Bundle, Job, Pace, Work, WorkerMemory
from parlour.tasks.cfr.algorithms import last_check, next_check
from parlour.tasks.cfr.budget import SolveBudget, is_small, refuse_if_too_large
from parlour.tasks.cfr.lane import Check, Lane, as_checkpoint, from_checkpoint
from parlour.tasks.cfr.problem import Problem
from parlour.tasks.cfr.worker_calls import advance, write_up

# Seconds for each action of the game.
_FIRST_GUESS_AT_AN_ITERATION = 2e-8
_SHORTEST_SLICE = 2e-6
"""So that sending and storing the tables stays a small part of a slice."""
_BETWEEN_SOLUTIONS = 3e-5
_LEAST_SECONDS_BETWEEN_SOLUTIONS = 20


class Stored(NamedTuple):
    """The solution that a workspace already has."""

    iterations: int
    nash_conv: float
    total_gain: float


class SolveJob(Job):
    def __init__(
        self,
        problem: Problem,
        label: str,
        budget: SolveBudget,
        stored: Stored | None = None,
        read_checkpoint: Callable[[], Mapping[str, pa.Table] | None] = lambda: None,
    ) -> None:
        """Puts off reading the checkpoint until work is asked for, to spare memory."""
        self.config_id, self.label = problem.config_id, label
        self.amount = stored.iterations if stored else 0
        self._problem, self._budget, self._read_checkpoint = problem, budget, read_checkpoint
        self._recipe, self._actions = problem.recipe, problem.size.actions
        self._cap = self._recipe.lane_iterations(budget.iterations or sys.maxsize)
        self._began_at = self.amount // self._recipe.lanes
        self._stopped = stored is not None and (
            self._began_at >= self._cap or budget.is_met(stored.nash_conv, stored.total_gain)
        )
        self._lanes: list[Lane] = []
        self._round_ends = 0
        self._waiting: list[int] = []
        """The lanes of this round that have not been handed out."""
        self._running = 0
        self._writing = False
        self._written_at = 0.0
        self._iteration_seconds = _FIRST_GUESS_AT_AN_ITERATION * self._actions + 2e-6

    @property
    def finished(self) -> bool:
        return self._stopped and not (self._in_round or self._writing or self._has_news)

    @property
    def left(self) -> int | None:
        if self._stopped:
            return 0
        if self._budget.iterations is None:
            return None
        return (self._cap - max(self._reached, self._began_at)) * self._recipe.lanes

    @property
    def progress(self) -> float:
        if self._stopped:
            return 1.0
        done = sum(lane.iterations for lane in self._lanes) / self._recipe.lanes - self._began_at
        return min(
            1.0,
            max(self._budget.nearness(self.nash_conv), done / max(1, self._goal - self._began_at)),
        )

    def refuse_unless_it_fits(self, memory: WorkerMemory) -> None:
        if not is_small(self._problem.size):
            refuse_if_too_large("it", self._problem, memory)

    def next_work(self, pace: Pace) -> Work | None:
        if not self._lanes and not self._stopped:
            self._resume()
        if not self._in_round:
            if self._has_news and not self._writing and (self._stopped or self._solution_is_due):
                return self._solution_work()
            if not self._stopped:
                self._begin_round(pace)
        if not self._waiting:
            return None
        self._running += 1
        lane = self._lanes[self._waiting.pop(0)]
        return Work(advance, (self._problem, self._budget, lane, self._round_ends))

    def accept(self, work: Work, result: Any) -> Sequence[Bundle]:
        if work.function is write_up:
            self._writing = False
            self.amount = result["summary"]["iterations"][0].as_py()
            bundles = [Bundle("solutions", self.config_id, self.amount, result)]
        else:
            bundles = self._take_lane(result)
        if self.finished:
            self._lanes = []
        return bundles

    def wind_down(self) -> None:
        """A round that has begun is completed, since only then is the best policy known."""
        self._stopped = True

    def _resume(self) -> None:
        checkpoint = self._read_checkpoint()
        fresh = [Lane(number) for number in range(self._recipe.lanes)]
        self._lanes = from_checkpoint(checkpoint) if checkpoint else fresh
        self._written_at = self._total_seconds
        self._stopped = self._reached >= self._goal

    def _begin_round(self, pace: Pace) -> None:
        seconds = max(pace.seconds, _SHORTEST_SLICE * self._actions)
        in_time = last_check(self._reached + int(seconds / self._iteration_seconds))
        self._round_ends = min(self._goal, max(in_time, next_check(self._reached)))
        self._waiting = [lane.number for lane in self._lanes if lane.iterations < self._round_ends]

    def _take_lane(self, lane: Lane) -> list[Bundle]:
        before, self._lanes[lane.number] = self._lanes[lane.number], lane
        seconds = lane.seconds - before.seconds
        self.seconds += seconds
        measured = seconds / (lane.iterations - before.iterations)
        self._iteration_seconds = max(measured, self._iteration_seconds / 8)
        self.nash_conv = min(each.answer.nash_conv for each in self._lanes if each.answer)
        self._running -= 1
        self._round_ends = min(self._round_ends, self._goal)
        self._waiting = [n for n in self._waiting if self._lanes[n].iterations < self._round_ends]
        if self._in_round:
            return []
        self._stopped |= self._reached >= self._goal
        version = sum(lane.iterations for lane in self._lanes)
        return [Bundle("checkpoints", self.config_id, version, as_checkpoint(self._lanes))]

    def _solution_work(self) -> Work:
        self._writing, self._written_at = True, self._total_seconds
        reached, lanes = self._reached, self._lanes
        answers = [(lane.answer, lane) for lane in lanes if lane.answer]
        answer, winner = min(
            (pair for pair in answers if pair[0].iteration <= reached),
            key=lambda pair: (pair[0].nash_conv, pair[0].iteration),
        )
        trail = [
            min(checks, key=lambda check: check.nash_conv)._replace(
                iteration=checks[0].iteration * len(lanes),
                seconds=sum(check.seconds for check in checks),
            )
            for checks in zip(*(lane.trail for lane in lanes), strict=False)
            if checks[0].iteration < reached
        ]
        last = Check(reached * len(lanes), answer.nash_conv, answer.total_gain, self._total_seconds)
        return Work(write_up, (self._problem, winner.policy, [*trail, last]))

    @property
    def _in_round(self) -> bool:
        return bool(self._waiting or self._running)

    @property
    def _reached(self) -> int:
        """The iteration that every lane has come to."""
        return min((lane.iterations for lane in self._lanes), default=0)

    @property
    def _goal(self) -> int:
        """The iteration that every lane must come to, as far as is known yet."""
        answers = (lane.answer for lane in self._lanes if lane.answer)
        met = [a.iteration for a in answers if self._budget.is_met(a.nash_conv, a.total_gain)]
        return min([self._cap, *met])

    @property
    def _total_seconds(self) -> float:
        """The CPU seconds of all lanes, earlier runs included."""
        return sum(lane.seconds for lane in self._lanes)

    @property
    def _has_news(self) -> bool:
        return self._reached * self._recipe.lanes > self.amount

    @property
    def _solution_is_due(self) -> bool:
        gap = max(_LEAST_SECONDS_BETWEEN_SOLUTIONS, _BETWEEN_SOLUTIONS * self._actions)
        return self._total_seconds - self._written_at >= gap
