"""The coordinator's side of a logit solve.

Lanes go on side by side, each until it meets the target. The solve ends at the first iteration by
which half of them have, so that there are several equilibria to compare. A lane remembers when it
found what, so whatever it has done beyond its end is kept for later and otherwise ignored.
"""

import math
import sys
from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa

from parlour.tasks import Bundle, Job, Pace, Work
from parlour.tasks.cfr import Check, Problem, SolveBudget, Stored, is_recorded
from parlour.tasks.logit.budget import lanes_for
from parlour.tasks.logit.lane import Found, LogitLane, lanes_as_checkpoint, lanes_in_checkpoint
from parlour.tasks.logit.lane_slice import follow_paths
from parlour.tasks.logit.solution import logit_tables

_LEAD = 20
"""How far a lane may get ahead of the last, besides a fifth of the way so far."""
_FIRST_SOLUTION, _BETWEEN_SOLUTIONS, _BETWEEN_CHECKPOINTS = 5.0, 30.0, 2.0


class LogitJob(Job):
    def __init__(
        self,
        problem: Problem,
        label: str,
        budget: SolveBudget,
        stored: Stored | None = None,
        read_checkpoint: Callable[[], Mapping[str, pa.Table] | None] = lambda: None,
    ) -> None:
        self.config_id, self.label = problem.config_id, label
        self.amount = self._began_at = stored.iterations if stored else 0
        self._problem, self._budget = problem, budget
        count = lanes_for(problem.size, is_dealt=not problem.solving.layout(problem.rules).chosen)
        checkpoint = read_checkpoint()
        fresh = [LogitLane(number) for number in range(count)]
        self._lanes = lanes_in_checkpoint(checkpoint) if checkpoint else fresh
        self._cap = self._last = max(1, (budget.iterations or sys.maxsize) // count)
        if stored and not checkpoint and budget.is_met(stored.nash_conv, None):
            self._cap = self._last = 0
        self._out: set[int] = set()
        self._writing = False
        self._written_at = self._saved_at = 0.0

    @property
    def finished(self) -> bool:
        return not (self._out or self._writing) and sum(self._ends(self._goal)) <= self.amount

    @property
    def left(self) -> int | None:
        if self.finished and self._last == self._cap:
            return 0
        return (
            None if self._budget.is_endless else max(0, self._cap * len(self._lanes) - self._done)
        )

    @property
    def progress(self) -> float:
        if self.finished:
            return 1.0
        bests = sorted(min((f.nash_conv for f in lane.found), default=1.0) for lane in self._lanes)
        nearness = self._budget.nearness(bests[self._quorum - 1]) ** 2
        to_do = max(1, sum(self._ends(self._goal)) - self._began_at)
        return min(1.0, max(nearness, (self._done - self._began_at) / to_do))

    def wind_down(self) -> None:
        self._last = min(self._last, max(self._reached, int(not self.amount)))

    def next_work(self, pace: Pace) -> Work | None:
        if self.finished:
            return None
        reached = self._reached
        gap = min(_BETWEEN_SOLUTIONS, max(_FIRST_SOLUTION, self._written_at))
        is_due = reached == self._goal or self.seconds - self._written_at >= gap
        if is_due and not self._writing and sum(self._ends(reached)) > self.amount:
            return self._solution_work(reached)
        until = min(self._goal, reached + reached // 5 + _LEAD)
        idle = [
            each for each in self._going if each.number not in self._out and each.iterations < until
        ]
        if not idle:
            return None
        lane = min(idle, key=lambda each: each.iterations)
        self._out.add(lane.number)
        return Work(follow_paths, (self._problem, lane, until, pace.seconds, self._budget.target))

    def accept(self, work: Work, result: LogitLane | Mapping[str, pa.Table]) -> Sequence[Bundle]:
        if not isinstance(result, LogitLane):
            self._writing, self.amount = False, result["summary"]["iterations"][0].as_py()
            return [self._checkpoint(), Bundle("solutions", self.config_id, self.amount, result)]
        self.seconds += result.seconds - self._lanes[result.number].seconds
        self._lanes[result.number] = result
        self._out.remove(result.number)
        self.nash_conv = min(each.nash_conv for lane in self._lanes for each in lane.found)
        return [self._checkpoint()] if self.seconds - self._saved_at > _BETWEEN_CHECKPOINTS else []

    def _checkpoint(self) -> Bundle:
        self._saved_at = self.seconds
        return Bundle("checkpoints", self.config_id, self._done, lanes_as_checkpoint(self._lanes))

    def _solution_work(self, reached: int) -> Work:
        self._writing, self._written_at, lanes = True, self.seconds, self._lanes

        def found_by(iteration: int) -> list[list[Found]]:
            return list(map(LogitLane.found_by, lanes, self._ends(iteration)))

        def check(iteration: int) -> Check:
            found = found_by(iteration)
            best = min(each.nash_conv for own in found for each in own)
            seconds = sum(max(each.seconds for each in own) for own in found)
            return Check(sum(self._ends(iteration)), best, None, seconds)

        trail = [check(n) for n in range(1, reached) if is_recorded(n)]
        trail.append(check(reached)._replace(seconds=sum(lane.seconds for lane in lanes)))
        paths = [each for own in found_by(reached) for each in own]
        paths.sort(key=lambda each: (each.nash_conv, each.iteration))
        return Work(logit_tables, (self._problem, paths, trail))

    def _ends(self, iteration: int) -> list[int]:
        """How far each lane counts, if the solve ends at this iteration."""
        return [
            int(min(iteration, each.first_to_meet(self._budget.target))) for each in self._lanes
        ]

    @property
    def _going(self) -> list[LogitLane]:
        """The lanes that have not met the target."""
        return [each for each in self._lanes if each.first_to_meet(self._budget.target) == math.inf]

    @property
    def _quorum(self) -> int:
        return (len(self._lanes) + 1) // 2

    @property
    def _goal(self) -> int:
        """The iteration that every lane must come to, as far as is known yet."""
        met = sorted(lane.first_to_meet(self._budget.target) for lane in self._lanes)
        return int(min(self._last, met[self._quorum - 1]))

    @property
    def _reached(self) -> int:
        return min([self._goal, *(lane.iterations for lane in self._going)])

    @property
    def _done(self) -> int:
        return sum(lane.iterations for lane in self._lanes)
