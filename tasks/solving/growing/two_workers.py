"""Grows a solve's two trees on two workers, with the same bits as on one.

Between checks the trees know nothing of each other. A check needs only what the other tree
conceded at the check before, so the two workers go from check to check in step.
"""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from parlour.tasks import Work
from parlour.tasks.solving.contract import BundleTables, Check, with_check
from parlour.tasks.solving.growing.checkpoints import facts_in, joined, one_tree_of
from parlour.tasks.solving.growing.checkpoints import proved_policies_of
from parlour.tasks.solving.growing.growth_limits import CHECK_EVERY
from parlour.tasks.solving.growing.worker_calls import Grown, GrownTree, Slice, TreeSlice
from parlour.tasks.solving.growing.worker_calls import grow_one_tree, write_up

Result = TypeVar("Result")
Rounds: TypeAlias = Generator[list[Work], list[Any], Result]
"""Yields pieces of work that may run side by side, and is sent their results."""


class SplitTrees:
    """The coordinator's knowledge of two trees that are on two workers."""

    def __init__(self, checkpoint: BundleTables) -> None:
        trees = facts_in(checkpoint)
        self._starts = [one_tree_of(checkpoint, defender) for defender in (0, 1)]
        self._iterations, self._seconds, self._trail = trees[0][:3]
        self._concedes = [tree.concedes for tree in trees]
        self._seconds_an_iteration = math.inf
        self.is_forgotten = False
        """Whether the workers have let go of the trees."""

    @property
    def _nash_conv(self) -> float:
        return max(0.0, sum(self._concedes))

    def grow(self, order: Slice, *, is_last: bool) -> Rounds[Grown | None]:
        """Does what `worker_calls.grow` does. With `is_last`, the workers then forget the trees."""
        began, count = self._seconds, 0
        if order.seconds and not order.is_done_at(self._iterations, self._nash_conv):
            to_check = CHECK_EVERY - self._iterations % CHECK_EVERY
            count = max(1, round(min(to_check, order.seconds / self._seconds_an_iteration)))
        if not (trees := (yield from self._round(order, count))):
            return None
        is_done = order.is_done_at(self._iterations, self._nash_conv)
        solution = checkpoint = None
        is_new = self._trail[-1].iteration > order.stored_iteration
        wants_solution = is_new and (is_done or order.wants_solution)
        if is_done or wants_solution or order.wants_checkpoint:
            saved = yield from self._round(order, 0, saves=True, is_last=is_done or is_last)
            if not saved:
                return None
            checkpoint = joined([tree.checkpoint for tree in saved if tree.checkpoint])
            if wants_solution:
                policies = proved_policies_of(checkpoint)
                [solution] = yield [Work(write_up, (order.problem, policies))]
        cells, is_full = sum(tree.cells for tree in trees), any(tree.is_full for tree in trees)
        facts = (self._iterations, self._seconds - began, self._nash_conv, cells)
        return Grown(*facts, is_full, is_done, solution, checkpoint)

    def _round(
        self, order: Slice, count: int, *, saves: bool = False, is_last: bool = False
    ) -> Rounds[list[GrownTree] | None]:
        """Has both workers make so many iterations. None if either has lost its tree."""
        starts, self._starts, work = self._starts, [], []
        self.is_forgotten = is_last
        for defender, key in enumerate((order.state_key, f"{order.state_key}-second")):
            own = TreeSlice(
                of=replace(order, start=starts[defender] if starts else None),
                state_key=key,
                iterations=range(self._iterations, self._iterations + count),
                other_concedes=self._concedes[1 - defender],
                trail=self._trail if saves else [],
                seconds=self._seconds,
                wants_checkpoint=saves,
                is_last=is_last,
            )
            work.append(Work(grow_one_tree, (own,), state_key=key, may_move=bool(starts)))
        trees = yield work
        if None in trees:
            return None
        if count:
            self._take(trees, count)
        return trees

    def _take(self, trees: list[GrownTree], count: int) -> None:
        self._iterations += count
        self._seconds += sum(tree.seconds for tree in trees)
        self._seconds_an_iteration = max(1e-9, *(tree.seconds / count for tree in trees))
        self._concedes = [tree.concedes for tree in trees]
        if self._iterations % CHECK_EVERY == 0:
            check = Check(self._iterations, self._nash_conv, None, self._seconds)
            self._trail = with_check(self._trail, check)
