"""A job: the coordinator's side of one configuration, which cuts it into work for workers.

A job does no input or output and knows no cluster. It is asked for work, is given the results in
whatever order they come, and says what to store.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pyarrow as pa

    from parlour.base import EncodedGames


@dataclass(frozen=True, eq=False)
class WorkerData:
    """A large value that is sent to each worker once, where `kept(key)` then gives it."""

    key: str
    value: Any


@dataclass(frozen=True, eq=False)
class Work:
    """A call for a worker to make. It can be pickled, and making it twice does no harm."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    data: Sequence[WorkerData] = ()
    state_key: str | None = None
    """The key under which it leaves state on its worker. Work with the same key goes there too."""
    may_move: bool = False
    """Whether little is lost if it goes to a less busy worker instead."""


@dataclass(frozen=True)
class Pace:
    """How the coordinator would like work to be cut."""

    seconds: float
    """How long one piece should take."""
    slots: int
    """How many slots the job should keep busy to its end."""
    free_slots: int = 1
    """How many slots no other job wants just now."""
    grain: float | None = None
    """If given, the piece should take `seconds` to within this many."""


@dataclass(frozen=True)
class WorkerMemory:
    limit: int
    """In bytes."""
    usable_share: float = 1.0
    """Past this share of the limit, the worker is paused."""


@dataclass(frozen=True)
class Records:
    """Rows to add to those of their kind."""

    kind: str
    table: pa.Table


@dataclass(frozen=True)
class Bundle:
    """Tables that are stored all or none, and supersede the configuration's lower versions."""

    kind: str
    config_id: str
    version: int
    tables: Mapping[str, pa.Table]


@dataclass(frozen=True)
class Printed:
    """Text to add to an entrant's log."""

    entrant: str
    text: str


Output: TypeAlias = "Records | EncodedGames | Bundle | Printed"


class Job(ABC):
    config_id: str
    label: str
    unit = "games"
    """What its `amount` counts."""
    amount: int = 0
    """How much is stored, or has been given to be stored."""
    games_played: int = 0
    """In this run."""
    seconds: float = 0.0
    """That workers have spent playing or iterating in this run. Compiling does not count."""
    cpu_seconds: float = 0.0
    """That all its work has taken in this run, compiling too. The dispatcher counts it."""
    met_target: str | None = None
    """The target in its budget, in words, once this run's work has met it."""
    warnings: Sequence[str] = ()
    """For the user. One that many jobs share is shown once."""
    forecast: str | None = None
    """What a long job will cost, to be said as it starts."""
    nash_conv: float | None = None
    """Of a solve that is under way."""
    least_memory: int | None = None
    """The bytes that its worker must have. None if it has no use for knowing a worker's memory."""
    most_slots: float = math.inf
    """How many of its pieces can run at once."""
    needs_worker_to_store = False
    """Whether it has results that only more work can store. It is then wound down on Ctrl-C."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether no work is out and no more will be asked for."""

    @property
    @abstractmethod
    def left(self) -> int | None:
        """The most that is yet to be added to `amount`. None if there is no limit."""

    @property
    @abstractmethod
    def progress(self) -> float:
        """The share of this run's work that is done, from 0 to 1."""

    def fit_into(self, memory: WorkerMemory | None) -> None:  # noqa: B027
        """Takes note of the smallest worker's memory, and raises `BadInput` if it is too little."""

    @abstractmethod
    def next_work(self, pace: Pace) -> Work | None:
        """The next piece of work, or None until a result has come back."""

    @abstractmethod
    def accept(self, work: Work, result: Any) -> Sequence[Output]:
        """Takes a worker's result, and gives what should be stored of it."""

    def accept_failure(self, error: Exception) -> Sequence[Output]:
        """Takes the error by which its work has failed it, and gives what to store of that."""
        return ()

    @abstractmethod
    def wind_down(self) -> None:
        """Asks from now on only for what is needed to store what has been done.

        A simulation or a solve with nothing stored yet still does the least that gives it a row.
        """

    def unstored(self) -> Sequence[Records | Bundle]:
        """Gives what `accept` has held back. It is asked once, however the job ends."""
        return ()
