"""The job of taking one solve to its budget, whatever its solver."""

import sys
from collections.abc import Sequence
from typing import Any

from parlour.tasks import Bundle, Job, Pace, ReadCheckpoint, Solution, Work, WorkerMemory
from parlour.tasks.solving.contract import Assignment, Problem, SolveBudget, SolveState
from parlour.tasks.solving.memory_limits import refuse_if_too_large
from parlour.tasks.solving.solvers import solver_of


class SolveJob(Job):
    """Decides when a solve goes on, when it is checkpointed and written up, and when it ends."""

    unit = "iterations"

    def __init__(
        self,
        problem: Problem,
        label: str,
        budget: SolveBudget,
        stored: Solution | None,
        read_checkpoint: ReadCheckpoint,
    ) -> None:
        """Puts off reading the checkpoint until work is asked for, to spare memory."""
        self.config_id, self.label = problem.config_id, label
        self.amount = self._iterations = stored.iterations if stored else 0
        self._solver, self._size = solver_of(problem), problem.size
        self._assignment = Assignment(
            problem=problem,
            label=label,
            budget=budget,
            last_iteration=self._solver.last_iteration(problem, budget.iterations or sys.maxsize),
            stored_iterations=self.amount,
            read_checkpoint=read_checkpoint,
        )
        self.least_memory = self._solver.least_memory(self._size)
        self.forecast = self._solver.forecast(self._assignment)
        self._memory: WorkerMemory | None = None
        self._state: SolveState | None = None
        self._write_up: Work | None = None
        self._out = self._checkpointed = 0
        self._solution_at = self._checkpoint_at = 0.0
        self._is_winding_down = False
        self._is_met = self.amount >= self._assignment.last_iteration
        if stored and not self._is_met and budget.is_met(stored.nash_conv, stored.total_gain):
            self._is_met = not (self._solver.goes_on_past_target and read_checkpoint())
            if not self._is_met:
                self._resume()

    @property
    def finished(self) -> bool:
        if (state := self._state) is None:
            return self._is_met or (self._is_winding_down and self.amount > 0)
        return not self._out and self._is_ending(state) and not self._is_unstored(state)

    @property
    def left(self) -> int | None:
        if self._is_met or ((state := self._state) and state.is_over):
            return 0
        if self._assignment.budget.is_endless:
            return None
        return max(1, self._assignment.last_iteration - self._iterations)

    @property
    def progress(self) -> float:
        if self.finished or self.left == 0:
            return 1.0
        ends = self._assignment.stored_iterations, self._iterations, self._assignment.last_iteration
        began, now, last = (self._solver.cost(self._size, iterations) for iterations in ends)
        nearness = state.nearness if (state := self._state) else 0.0
        return min(1.0, max(nearness, (now - began) / (last - began)))

    def fit_into(self, memory: WorkerMemory | None) -> None:
        refuse_if_too_large(self._assignment, self._solver, memory)
        self._memory = memory

    def wind_down(self) -> None:
        self._is_winding_down = True

    def next_work(self, pace: Pace) -> Work | None:
        if self.finished:
            return None
        state = self._state or self._resume()
        state.memory, is_ending = self._memory, self._is_ending(state)
        with_checkpoint = is_ending or self._is_checkpoint_due(state)
        work = None
        if not self._write_up and self._is_solution_due(state):
            work = self._write_up = state.write_up(with_checkpoint=with_checkpoint)
        if not work and not is_ending:
            work = state.next_slice(pace, with_checkpoint=with_checkpoint)
        self._out += work is not None
        return work

    def accept(self, work: Work, result: Any) -> Sequence[Bundle]:
        state, bundles = self._state, []
        assert state
        self._out -= 1
        self._write_up = None if work is self._write_up else self._write_up
        solution = state.accept(work, result)
        self.seconds, self.nash_conv = state.seconds, state.nash_conv
        self.most_slots = state.most_slots
        self._iterations = max(self._iterations, state.iterations)
        self.warnings = [state.warning] if state.warning else self.warnings
        is_last = self._is_ending(state) and not self._out
        is_due = is_last or solution or self._is_checkpoint_due(state)
        # The checkpoint goes first, so that a solution seldom lacks what is needed to go on.
        if is_due and state.iterations > self._checkpointed and (tables := state.checkpoint()):
            self._checkpointed, self._checkpoint_at = state.iterations, self.seconds
            bundles.append(Bundle("checkpoints", self.config_id, state.iterations, tables))
        if solution:
            self._solution_at = self.seconds
            self.amount = max(self.amount, version := solution["summary"]["iterations"][0].as_py())
            bundles.append(Bundle("solutions", self.config_id, version, solution))
        self.needs_worker_to_store = state.answered > 0
        if self.finished:  # A run keeps its jobs, and should not keep their tables.
            self._is_met, self._state = state.is_over, None
        return bundles

    def _resume(self) -> SolveState:
        self._state = self._solver.resumed(self._assignment)
        self._checkpointed = self._state.iterations
        return self._state

    def _is_ending(self, state: SolveState) -> bool:
        """Whether no more slices are wanted. Once time is up, they are until there is an answer."""
        return state.is_over or (self._is_winding_down and bool(self.amount or state.answered))

    def _is_unstored(self, state: SolveState) -> bool:
        is_unsaved = state.answered > 0 and state.iterations > self._checkpointed
        return is_unsaved or state.answered > self.amount

    def _is_checkpoint_due(self, state: SolveState) -> bool:
        return self.seconds - self._checkpoint_at >= state.checkpoint_gap

    def _is_solution_due(self, state: SolveState) -> bool:
        if state.is_over and state.answered > self.amount:
            return True
        if self._is_ending(state):  # Slices that are out may still add to the answer.
            return not self._out and self._is_unstored(state)
        first, most = state.solution_gaps
        gap = min(most, max(first, self._solution_at))
        return state.answered > self.amount and self.seconds - self._solution_at >= gap
