"""The coordinator's side of a growing solve, whose trees stay on one worker.

Only a solution now and then, and more rarely a checkpoint, come back. A worker that lacks the trees
is sent the latest checkpoint, and goes the same way again from there.
"""

import uuid
from dataclasses import replace

from parlour.tasks import Pace, Work
from parlour.tasks.solving.contract import Assignment, BundleTables, SolveState
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY
from parlour.tasks.solving.growing.worker_calls import Grown, Slice, grow

_FIRST_SOLUTION = 2.0
_SECONDS_PER_CELL_TO_SOLUTION, _SECONDS_PER_CELL_TO_CHECKPOINT = 3e-7, 1.5e-6
"""So that writing and sending each takes a few hundredths of the time."""
_LEAST_SECONDS_TO_SOLUTION, _LEAST_SECONDS_TO_CHECKPOINT = 10.0, 20.0


class GrowingState(SolveState):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self._key, self._written = f"trees-{uuid.uuid4().hex}", assignment.stored_iterations
        self._latest: Grown | None = None
        """The last word of the worker that has the trees, if any has."""
        self._is_out, self._is_saved = False, True

    @property
    def iterations(self) -> int:
        return self._latest.iterations if self._latest else 0

    @property
    def answered(self) -> int:
        return self.iterations - self.iterations % CHECK_EVERY

    @property
    def is_over(self) -> bool:
        return bool(self._latest and self._latest.is_done)

    @property
    def nearness(self) -> float:
        return super().nearness ** 2

    @property
    def checkpoint_gap(self) -> float:
        return max(_LEAST_SECONDS_TO_CHECKPOINT, _SECONDS_PER_CELL_TO_CHECKPOINT * self.cells)

    @property
    def solution_gaps(self) -> tuple[float, float]:
        most = max(_LEAST_SECONDS_TO_SOLUTION, _SECONDS_PER_CELL_TO_SOLUTION * self.cells)
        return _FIRST_SOLUTION, most

    @property
    def cells(self) -> int:
        return self._latest.cells if self._latest else 0

    def next_slice(self, pace: Pace, *, with_checkpoint: bool) -> Work | None:
        return self._work(pace.seconds, with_solution=False, with_checkpoint=with_checkpoint)

    def write_up(self, *, with_checkpoint: bool) -> Work | None:
        return self._work(0, with_solution=True, with_checkpoint=with_checkpoint)

    def accept(self, work: Work, result: Grown | None) -> BundleTables | None:
        self._is_out, self._is_saved = False, result is None or result.checkpoint is not None
        self._latest = result and replace(result, solution=None)
        if result is None:
            return None
        self.seconds, self.nash_conv = self.seconds + result.seconds, result.nash_conv
        self._written = self.answered if result.solution else self._written
        if result.is_full:
            self.warning = (
                f"{self.assignment.name} has filled its worker's memory, so its trees have stopped "
                "growing. Its bounds hold, and it goes on within those trees. With more memory, or "
                "fewer workers, they grow again."
            )
        return result.solution

    def checkpoint(self) -> BundleTables | None:
        latest, self._latest = self._latest, self._latest and replace(self._latest, checkpoint=None)
        return latest.checkpoint if latest else None

    def _work(self, seconds: float, *, with_solution: bool, with_checkpoint: bool) -> Work | None:
        if self._is_out:
            return None
        self._is_out = True
        order = Slice(
            problem=self.problem,
            state_key=self._key,
            start=None if self._latest else self.assignment.read_checkpoint() or {},
            seconds=seconds,
            target=self.budget.target,
            last_iteration=self.assignment.last_iteration,
            stored_iteration=self._written,
            wants_solution=with_solution,
            wants_checkpoint=with_checkpoint,
            memory=self.memory,
        )
        may_move = self._is_saved and not with_solution
        return Work(grow, (order,), state_key=self._key, may_move=may_move)
