"""The coordinator's side of a logit solve.

Searches go on side by side, each until it meets the target. The solve ends at the first iteration
by which half of them have, so that there are several equilibria to compare. A search remembers when
it found what, so whatever it has done beyond its end is kept for later and otherwise ignored.
"""

import math
from typing import Any

from parlour.tasks import Pace, Work
from parlour.tasks.solving.contract import Assignment, BundleTables, Check, SolveState, is_recorded
from parlour.tasks.solving.logit.search import Found, LogitSearch, searches_as_checkpoint
from parlour.tasks.solving.logit.search import searches_in_checkpoint
from parlour.tasks.solving.logit.search_slice import follow_paths
from parlour.tasks.solving.logit.solution import logit_tables

_LEAD = 20
"""How far a search may get ahead of the last, besides a fifth of the way so far."""
_FIRST_SOLUTION, _BETWEEN_SOLUTIONS, _BETWEEN_CHECKPOINTS = 5.0, 30.0, 2.0


class LogitState(SolveState):
    def __init__(self, assignment: Assignment, searches: int) -> None:
        super().__init__(assignment)
        checkpoint = assignment.read_checkpoint()
        fresh = [LogitSearch(number) for number in range(searches)]
        self._searches = searches_in_checkpoint(checkpoint) if checkpoint else fresh
        self._quorum = (searches + 1) // 2
        self._out: set[int] = set()

    @property
    def iterations(self) -> int:
        return sum(search.iterations for search in self._searches)

    @property
    def answered(self) -> int:
        return sum(self._ends(self._reached))

    @property
    def is_over(self) -> bool:
        return self._reached == self._goal

    @property
    def nearness(self) -> float:
        bests = (min((f.nash_conv for f in each.found), default=1.0) for each in self._searches)
        return self.budget.nearness(sorted(bests)[self._quorum - 1]) ** 2

    @property
    def checkpoint_gap(self) -> float:
        return _BETWEEN_CHECKPOINTS

    @property
    def solution_gaps(self) -> tuple[float, float]:
        return _FIRST_SOLUTION, _BETWEEN_SOLUTIONS

    @property
    def most_slots(self) -> int:
        return max(1, len(self._going))

    def next_slice(self, pace: Pace, *, with_checkpoint: bool) -> Work | None:
        reached = self._reached
        until = min(self._goal, reached + reached // 5 + _LEAD)
        idle = (each for each in self._going if each.number not in self._out)
        search = min(idle, key=lambda each: each.iterations, default=None)
        if search is None or search.iterations >= until:
            return None
        self._out.add(search.number)
        return Work(follow_paths, (self.problem, search, until, pace.seconds, self.budget.target))

    def write_up(self, *, with_checkpoint: bool) -> Work:
        reached, searches = self._reached, self._searches

        def found_by(iteration: int) -> list[list[Found]]:
            return list(map(LogitSearch.found_by, searches, self._ends(iteration)))

        def check(iteration: int) -> Check:
            found = found_by(iteration)
            best = min(each.nash_conv for own in found for each in own)
            seconds = sum(max(each.seconds for each in own) for own in found)
            return Check(sum(self._ends(iteration)), best, None, seconds)

        trail = [check(n) for n in range(1, reached) if is_recorded(n)]
        trail.append(check(reached)._replace(seconds=sum(each.seconds for each in searches)))
        paths = [each for own in found_by(reached) for each in own]
        paths.sort(key=lambda each: (each.nash_conv, each.iteration))
        return Work(logit_tables, (self.problem, paths, trail))

    def accept(self, work: Work, result: Any) -> BundleTables | None:
        if not isinstance(result, LogitSearch):
            return dict(result)
        self.seconds += result.seconds - self._searches[result.number].seconds
        self._searches[result.number] = result
        self._out.remove(result.number)
        self.nash_conv = min(each.nash_conv for search in self._searches for each in search.found)
        return None

    def checkpoint(self) -> BundleTables:
        return searches_as_checkpoint(self._searches)

    def _ends(self, iteration: int) -> list[int]:
        """How far each search counts, if the solve ends at this iteration."""
        target = self.budget.target
        return [int(min(iteration, each.first_to_meet(target))) for each in self._searches]

    @property
    def _going(self) -> list[LogitSearch]:
        """The searches that have not met the target."""
        target = self.budget.target
        return [each for each in self._searches if each.first_to_meet(target) == math.inf]

    @property
    def _goal(self) -> int:
        """The iteration that every search must come to, as far as is known yet."""
        met = sorted(search.first_to_meet(self.budget.target) for search in self._searches)
        return int(min(self.assignment.last_iteration // len(met), met[self._quorum - 1]))

    @property
    def _reached(self) -> int:
        return min([self._goal, *(search.iterations for search in self._going)])
