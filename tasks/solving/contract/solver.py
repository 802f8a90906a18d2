"""What a solver declares. Budgets, winding down and storing are left to `SolveJob`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from parlour.games.contract import Rules, Size, Solving
from parlour.tasks import Pace, ReadCheckpoint, Work, WorkerMemory
from parlour.tasks.solving.contract.budget import SolveBudget
from parlour.tasks.solving.contract.problem import Problem

if TYPE_CHECKING:
    import pyarrow as pa

BundleTables: TypeAlias = Mapping[str, "pa.Table"]

PROGRAM_BYTES = 350_000_000
"""What a worker takes before it holds any solve."""


def is_small(size: Size) -> bool:
    """Whether its full tree is quick to walk, and fits wherever Parlour itself does."""
    return size.actions < 250_000


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """One solve, as its job hands it to its solver."""

    problem: Problem
    label: str
    budget: SolveBudget
    last_iteration: int
    stored_iterations: int
    """Those of the stored solution, or 0."""
    read_checkpoint: ReadCheckpoint

    @property
    def name(self) -> str:
        return f"{self.problem.game} {self.label}"


class Solver(ABC):
    """One algorithm. Every command imports its module, which so loads neither NumPy nor Arrow."""

    name: str
    about: str
    """What it does, and who published it."""
    revision = 1
    """Raised whenever it gives other results. Those that are stored then stop being current."""
    sound_revisions: tuple[int, ...] = ()
    """Earlier ones that proved their NashConv. Their solves are played while they are the best."""
    auto_offset: int | None = None
    """If `auto` may stand for it, what is then added to its revision: a hundred of its own."""
    most_actions: int | None = None
    """The largest game that it can hold, whatever the memory."""
    goes_on_past_target = False
    """Whether it may have more to do though its best answer meets the target."""
    gives_logit_policy = False

    def why_not(self, solving: Solving[Any], rules: Rules) -> str | None:
        """None if it can solve these rules. Else a clause that follows its name."""
        return None

    def is_quickest(self, solving: Solving[Any], rules: Rules) -> bool:
        """Whether `auto` should stand for it, under rules that it can solve."""
        return False

    @abstractmethod
    def default_budget(self, size: Size) -> SolveBudget:
        """One that takes some minutes of one core at most."""

    def iterations_within(self, size: Size, seconds: float) -> int | None:
        """A round number that takes about this much CPU time at most, if it can tell."""
        return None

    @abstractmethod
    def last_iteration(self, problem: Problem, iterations: int) -> int:
        """Where a solve with this many to spend ends, unless it meets a target first."""

    def least_memory(self, size: Size) -> int | None:
        """The bytes that a worker must have. 0 if it makes do with any, but needs to be told."""
        return None

    def cost(self, size: Size, iterations: int) -> float:
        """Of the first so many iterations, in any unit."""
        return iterations

    def forecast(self, assignment: Assignment) -> str | None:
        """What a long solve will cost, to be said as it starts."""
        return None

    @abstractmethod
    def resumed(self, assignment: Assignment) -> SolveState:
        """The solve at its checkpoint, or at the start if it has none."""


class SolveState(ABC):
    """The coordinator's knowledge of a solve under way, which it cuts into slices for workers.

    How long a slice takes depends on the clock, but no result may. Where the state itself stays on
    a worker, `with_checkpoint` says that a copy is to come back with the work.
    """

    seconds = 0.0
    """That workers have spent iterating since it was resumed."""
    nash_conv: float | None = None
    warning: str | None = None
    memory: WorkerMemory | None = None
    """The smallest worker's, which the job keeps up to date."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.problem, self.budget = assignment.problem, assignment.budget

    @property
    @abstractmethod
    def iterations(self) -> int:
        """Those that a checkpoint would hold."""

    @property
    @abstractmethod
    def answered(self) -> int:
        """The iterations of the solution that could be written up now, or 0 if none could."""

    @property
    @abstractmethod
    def is_over(self) -> bool:
        """Whether it has come to its last iteration, or met a target."""

    @property
    def nearness(self) -> float:
        """How near the target is, from 0 to 1."""
        return self.budget.nearness(self.nash_conv)

    @property
    def most_slots(self) -> int:
        """How many slices it can have out at once."""
        return 1

    @property
    @abstractmethod
    def checkpoint_gap(self) -> float:
        """The seconds of work between checkpoints."""

    @property
    @abstractmethod
    def solution_gaps(self) -> tuple[float, float]:
        """The seconds of work before the first solution, and the most that these gaps double to."""

    @abstractmethod
    def next_slice(self, pace: Pace, *, with_checkpoint: bool) -> Work | None:
        """More iterations, or None until a result has come back."""

    @abstractmethod
    def write_up(self, *, with_checkpoint: bool) -> Work | None:
        """The work that gives the solution's tables, or None until a result has come back."""

    @abstractmethod
    def accept(self, work: Work, result: Any) -> BundleTables | None:
        """Takes a worker's result, and gives the solution in it, if there is one."""

    @abstractmethod
    def checkpoint(self) -> BundleTables | None:
        """What the solve needs to go on from `iterations`. None if that is only on a worker."""
