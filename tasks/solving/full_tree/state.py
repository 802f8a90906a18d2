"""The coordinator's side of a solve on the full tree.

Searches advance in rounds, all to the same iteration. A solve ends at the first check at which any
of them meets the target. What the others have done beyond that is kept for later, and ignored.
"""

from typing import Any

from parlour.tasks import Pace, Work
from parlour.tasks.solving.contract import Assignment, BundleTables, Check, SolveState, last_check
from parlour.tasks.solving.contract import next_check
from parlour.tasks.solving.full_tree.recipes import Recipe
from parlour.tasks.solving.full_tree.search import Search, as_checkpoint, from_checkpoint
from parlour.tasks.solving.full_tree.worker_calls import advance, write_up

# Seconds for each action of the game.
_FIRST_GUESS_AT_AN_ITERATION = 2e-8
_SHORTEST_SLICE = 2e-6
"""So that sending and storing the tables stays a small part of a slice."""
_BETWEEN_SOLUTIONS = 3e-5
_LEAST_SECONDS_BETWEEN_SOLUTIONS = 20


class FullTreeState(SolveState):
    def __init__(self, assignment: Assignment, recipe: Recipe) -> None:
        super().__init__(assignment)
        self._recipe, self._actions = recipe, self.problem.size.actions
        checkpoint = assignment.read_checkpoint()
        fresh = [Search(number) for number in range(recipe.searches)]
        self._searches = from_checkpoint(checkpoint) if checkpoint else fresh
        self._settled = list(self._searches)
        """The searches as the last round left them, since only then is the best policy known."""
        self._round_ends = 0
        self._waiting: list[int] = []
        """The searches of this round that have not been handed out."""
        self._running = 0
        self._iteration_seconds = _FIRST_GUESS_AT_AN_ITERATION * self._actions + 2e-6

    @property
    def iterations(self) -> int:
        return sum(search.iterations for search in self._settled)

    @property
    def answered(self) -> int:
        return self._reached * len(self._settled)

    @property
    def is_over(self) -> bool:
        return self._reached >= self._goal(self._settled)

    @property
    def checkpoint_gap(self) -> float:
        return 0.0

    @property
    def solution_gaps(self) -> tuple[float, float]:
        gap = max(_LEAST_SECONDS_BETWEEN_SOLUTIONS, _BETWEEN_SOLUTIONS * self._actions)
        return gap, gap

    @property
    def most_slots(self) -> int:
        return len(self._searches)

    def next_slice(self, pace: Pace, *, with_checkpoint: bool) -> Work | None:
        if not self._waiting and not self._running:
            seconds = max(pace.seconds, _SHORTEST_SLICE * self._actions)
            in_time = last_check(self._reached + int(seconds / self._iteration_seconds))
            self._round_ends = max(in_time, next_check(self._reached))
            self._waiting = [search.number for search in self._searches]
            self._end_round_at_goal()
        if not self._waiting:
            return None
        self._running += 1
        search = self._searches[self._waiting.pop(0)]
        return Work(advance, (self.problem, self._recipe, self.budget, search, self._round_ends))

    def write_up(self, *, with_checkpoint: bool) -> Work:
        reached, searches = self._reached, self._settled
        answers = [(search.answer, search) for search in searches if search.answer]
        answer, winner = min(
            (pair for pair in answers if pair[0].iteration <= reached),
            key=lambda pair: (pair[0].nash_conv, pair[0].iteration),
        )
        trail = [
            min(checks, key=lambda check: check.nash_conv)._replace(
                iteration=checks[0].iteration * len(searches),
                seconds=sum(check.seconds for check in checks),
            )
            for checks in zip(*(search.trail for search in searches), strict=False)
            if checks[0].iteration < reached
        ]
        seconds = sum(search.seconds for search in searches)
        last = Check(self.answered, answer.nash_conv, answer.total_gain, seconds)
        return Work(write_up, (self.problem, winner.policy, [*trail, last]))

    def accept(self, work: Work, result: Any) -> BundleTables | None:
        if not isinstance(result, Search):
            return dict(result)
        before, self._searches[result.number] = self._searches[result.number], result
        seconds = result.seconds - before.seconds
        self.seconds += seconds
        measured = seconds / (result.iterations - before.iterations)
        self._iteration_seconds = max(measured, self._iteration_seconds / 8)
        self.nash_conv = min(each.answer.nash_conv for each in self._searches if each.answer)
        self._running -= 1
        self._end_round_at_goal()
        if not self._waiting and not self._running:
            self._settled = list(self._searches)
        return None

    def checkpoint(self) -> BundleTables:
        return as_checkpoint(self._settled)

    def _end_round_at_goal(self) -> None:
        self._round_ends = ends = min(self._round_ends, self._goal(self._searches))
        self._waiting = [n for n in self._waiting if self._searches[n].iterations < ends]

    @property
    def _reached(self) -> int:
        """The iteration that every search had come to when the last round ended."""
        return min(search.iterations for search in self._settled)

    def _goal(self, searches: list[Search]) -> int:
        """The iteration that every search must come to, as far as these tell."""
        answers = (search.answer for search in searches if search.answer)
        met = [a.iteration for a in answers if self.budget.is_met(a.nash_conv, a.total_gain)]
        return min([self.assignment.last_iteration // len(searches), *met])
