"""The coordinator's side of a growing solve, whose trees stay on one worker.

Only a solution now and then, and more rarely a checkpoint, come back. A worker that lacks the trees
is sent the latest checkpoint, and goes the same way again from there.
"""

import sys
import uuid
from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa

from parlour.base import in_bytes, spoken_time
from parlour.tasks import Bundle, Job, Pace, Work
from parlour.tasks.cfr import PROGRAM_BYTES, Problem, SolveBudget, Stored
from parlour.tasks.growing.schedule import last_check, most_bytes, most_seconds
from parlour.tasks.growing.worker_calls import Grown, Slice, grow

_LONG = 100
"""The seconds, at most, from which a solve says what it will cost."""
_LEAST_HANDS_OF_A_LONG_SOLVE = 50
_FIRST_SOLUTION = 2.0
_SECONDS_PER_CELL_TO_SOLUTION, _SECONDS_PER_CELL_TO_CHECKPOINT = 3e-7, 1.5e-6
"""So that writing and sending each takes a few hundredths of the time."""
_LEAST_SECONDS_TO_SOLUTION, _LEAST_SECONDS_TO_CHECKPOINT = 10.0, 20.0


class GrowingJob(Job):
    def __init__(
        self,
        problem: Problem,
        label: str,
        budget: SolveBudget,
        stored: Stored | None = None,
        read_checkpoint: Callable[[], Mapping[str, pa.Table] | None] = lambda: None,
    ) -> None:
        self.config_id, self.label = problem.config_id, label
        self.amount = self._began_at = self._reached = stored.iterations if stored else 0
        self._problem, self._budget, self._read_checkpoint = problem, budget, read_checkpoint
        self._last = last_check(budget.iterations or sys.maxsize)
        self._is_done = stored is not None and (
            self.amount >= self._last or budget.is_met(stored.nash_conv, None)
        )
        self._home = f"trees-{uuid.uuid4().hex}"
        self._is_on_worker = self._is_out = self._is_winding_down = False
        self._cells, self._solution_at, self._checkpoint_at = 0, 0.0, 0.0
        self.forecast = self._cost()

    @property
    def finished(self) -> bool:
        is_all_stored = self.amount > 0 and self._checkpoint_at == self.seconds
        return not self._is_out and (self._is_done or (self._is_winding_down and is_all_stored))

    @property
    def left(self) -> int | None:
        if self._is_done:
            return 0
        return None if self._budget.is_endless else self._last - max(self._reached, self._began_at)

    @property
    def progress(self) -> float:
        if self.finished:
            return 1.0
        began, now, last = (
            most_seconds(self._problem.size, iterations)
            for iterations in (self._began_at, self._reached, self._last)
        )
        return min(
            1.0, max(self._budget.nearness(self.nash_conv) ** 2, (now - began) / (last - began))
        )

    def wind_down(self) -> None:
        self._is_winding_down = True

    def next_work(self, pace: Pace) -> Work | None:
        if self._is_out or self.finished:
            return None
        self._is_out = True
        gap = max(_LEAST_SECONDS_TO_CHECKPOINT, _SECONDS_PER_CELL_TO_CHECKPOINT * self._cells)
        wants_checkpoint = self._is_winding_down or self.seconds - self._checkpoint_at >= gap
        gap = max(_LEAST_SECONDS_TO_SOLUTION, _SECONDS_PER_CELL_TO_SOLUTION * self._cells)
        gap = min(gap, max(_FIRST_SOLUTION, self._solution_at)) if self.amount else 0
        order = Slice(
            problem=self._problem,
            home=self._home,
            start=None if self._is_on_worker else self._read_checkpoint() or {},
            seconds=0 if self._is_winding_down else pace.seconds,
            target=self._budget.target,
            last_iteration=self._last,
            stored_iteration=self.amount,
            wants_solution=wants_checkpoint or self.seconds - self._solution_at >= gap,
            wants_checkpoint=wants_checkpoint,
            memory=pace.memory,
        )
        return Work(grow, (order,), home=self._home, may_move=self.seconds == self._checkpoint_at)

    def accept(self, work: Work, result: Grown | None) -> Sequence[Bundle]:
        self._is_out, self._is_on_worker = False, result is not None
        if result is None:
            self._checkpoint_at = self.seconds
            return []
        self.seconds += result.seconds
        self._reached, self._cells, self._is_done = result.iterations, result.cells, result.is_done
        self.nash_conv = result.nash_conv
        if result.is_full:
            self.warnings = [
                f"{self._problem.game} {self.label} has filled its worker's memory, so its trees "
                "have stopped growing. Its bounds hold, and it goes on within those trees. With "
                "more memory, or fewer workers, they grow again."
            ]
        bundles = []
        if result.solution:
            self.amount = result.solution["summary"]["iterations"][0].as_py()
            self._solution_at = self.seconds
            bundles.append(Bundle("solutions", self.config_id, self.amount, result.solution))
        if result.checkpoint:
            self._checkpoint_at = self.seconds
            bundles.append(Bundle("checkpoints", self.config_id, self._reached, result.checkpoint))
        return bundles

    def _cost(self) -> str | None:
        size, name = self._problem.size, f"{self._problem.game} {self.label}"
        goal = f"NashConv {self._budget.target:g}" if self._budget.target else ""
        if self._budget.is_endless:
            return f"{name} grows until {goal or 'it is stopped'}, in all of a worker's memory."
        seconds = most_seconds(size, self._last) - most_seconds(size, self._began_at)
        if seconds < _LONG or size.beliefs < _LEAST_HANDS_OF_A_LONG_SOLVE:
            return None
        memory = in_bytes(PROGRAM_BYTES + most_bytes(size, self._last))
        return (
            f"{name}: {self._last:,} iterations take up to about {spoken_time(seconds)} of one "
            f"core and {memory} of memory." + (f" It ends sooner at {goal}." if goal else "")
        )
