"""The coordinator's side of a growing solve, whose trees stay on one worker or on two.

Only a solution now and then, and more rarely a checkpoint, come back. A worker that lacks the trees
is sent the latest checkpoint, and goes the same way again from there. That is also how the trees
are parted when a second worker is free, and joined again when it is needed elsewhere.
"""

import uuid
from dataclasses import replace
from typing import Any, cast

from parlour.tasks import Pace, Work
from parlour.tasks.solving.contract import Assignment, BundleTables, SolveState
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY
from parlour.tasks.solving.growing.two_workers import Rounds, SplitTrees
from parlour.tasks.solving.growing.worker_calls import Grown, Slice, grow

_FIRST_SOLUTION = 2.0
_SECONDS_PER_CELL_TO_SOLUTION, _SECONDS_PER_CELL_TO_CHECKPOINT = 3e-7, 1.5e-6
"""So that writing and sending each takes a few hundredths of the time."""
_LEAST_SECONDS_TO_SOLUTION, _LEAST_SECONDS_TO_CHECKPOINT = 10.0, 20.0
_LEAST_CELLS_TO_SPLIT = 1_000_000
"""Smaller trees would spend more time waiting for each other than they would gain."""


class GrowingState(SolveState):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self._key, self._written = f"trees-{uuid.uuid4().hex}", assignment.stored_iterations
        self._latest: Grown | None = None
        """The last word of the worker that has the trees, if any has."""
        self._is_saved, self._wants_two = True, False
        self._split: SplitTrees | None = None
        self._rounds: Rounds[Grown | None] | None = None
        self._unsent: list[Work] = []
        self._results: dict[Work, Any] = {}
        self._round: list[Work] = []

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
        if self._wants_two and not self._split:
            return 0.0
        return max(_LEAST_SECONDS_TO_CHECKPOINT, _SECONDS_PER_CELL_TO_CHECKPOINT * self.cells)

    @property
    def solution_gaps(self) -> tuple[float, float]:
        most = max(_LEAST_SECONDS_TO_SOLUTION, _SECONDS_PER_CELL_TO_SOLUTION * self.cells)
        # From two workers, a solution costs a checkpoint.
        return (self.checkpoint_gap,) * 2 if self._split else (_FIRST_SOLUTION, most)

    @property
    def most_slots(self) -> int:
        return 2

    @property
    def cells(self) -> int:
        return self._latest.cells if self._latest else 0

    def next_slice(self, pace: Pace, *, with_checkpoint: bool) -> Work | None:
        if not self._rounds:
            self._wants_two = pace.free_slots > 1 and self.cells >= _LEAST_CELLS_TO_SPLIT
        return self._work(pace.seconds, with_solution=False, with_checkpoint=with_checkpoint)

    def write_up(self, *, with_checkpoint: bool) -> Work | None:
        return self._work(0, with_solution=True, with_checkpoint=with_checkpoint)

    def accept(self, work: Work, result: Any) -> BundleTables | None:
        self._results[work] = result
        if self._rounds and len(self._results) == len(self._round):
            try:
                self._begin(self._rounds.send([self._results[each] for each in self._round]))
            except StopIteration as ended:
                self._rounds = None
                self._begin([])
                return self._take(ended.value)
        return None

    def checkpoint(self) -> BundleTables | None:
        latest, self._latest = self._latest, self._latest and replace(self._latest, checkpoint=None)
        return latest.checkpoint if latest else None

    def _take(self, result: Grown | None) -> BundleTables | None:
        self._is_saved = result is None or result.checkpoint is not None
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

    def _work(self, seconds: float, *, with_solution: bool, with_checkpoint: bool) -> Work | None:
        if not self._rounds:
            self._rounds = self._slice(seconds, with_solution, with_checkpoint)
            self._begin(next(self._rounds))
        return self._unsent.pop(0) if self._unsent else None

    def _begin(self, round_: list[Work]) -> None:
        self._round, self._unsent, self._results = round_, list(round_), {}

    def _slice(
        self, seconds: float, with_solution: bool, with_checkpoint: bool
    ) -> Rounds[Grown | None]:
        start = None
        is_to_split = self._wants_two and self._is_saved
        if not self._latest or (self._split.is_forgotten if self._split else is_to_split):
            start = self.assignment.read_checkpoint() or {}
            self._split = SplitTrees(start) if start and self._wants_two else None
        order = Slice(
            problem=self.problem,
            state_key=self._key,
            start=start,
            seconds=seconds,
            target=self.budget.target,
            last_iteration=self.assignment.last_iteration,
            stored_iteration=self._written,
            wants_solution=with_solution,
            wants_checkpoint=with_checkpoint,
            memory=self.memory,
        )
        if self._split:
            return (yield from self._split.grow(order, is_last=not self._wants_two))
        may_move = self._is_saved and not with_solution
        [grown] = yield [Work(grow, (order,), state_key=self._key, may_move=may_move)]
        return cast(Grown | None, grown)
