"""What a kind of block declares: its key, how its keys are read, and the steps of its work.

A block is split into goals that go on side by side. A goal's steps are the only way in which work
waits for other work.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar

from parlour.base import BadInput
from parlour.tasks.job import Job
from parlour.tasks.races import Race
from parlour.tasks.request import AnyRequest
from parlour.tasks.stored import Stored

MOST_CONFIGURATIONS = 100_000

Result = TypeVar("Result")


class Ended(NamedTuple):
    """How a request has ended. If time ran out, its job may have some `left`."""

    job: Job
    error: str | None

    @property
    def was_stopped(self) -> bool:
        """Whether it had no limit, and ended because its time was up."""
        return self.job.left is None and not self.error


Steps: TypeAlias = Generator[Sequence[AnyRequest], Sequence[Ended], Result]
"""Yields each step's requests, and goes on once they have all ended. It is sent how each did."""


class Skipped(Exception):
    """Ends a goal whose earlier step has failed. The message completes "2 others ..."."""


class Upcoming(NamedTuple):
    """Games that a goal will ask for in a later step, for progress and for dry runs."""

    game: str
    label: str
    games: int | None
    jobs: int = 1

    @classmethod
    def of(cls, request: AnyRequest) -> Upcoming:
        return cls(request.configuration.game, request.label, request.budget.asked)


@dataclass
class RunContext:
    """What steps know of their run, and what they leave for it to store and say.

    Steps also run for a dry run, so they change nothing themselves.
    """

    run_id: str
    stored: Stored
    """Shows all that earlier steps' jobs have stored."""
    requests: Mapping[str, Sequence[AnyRequest]]
    """Those that the sweep's goals are known to make, by their `task`."""
    is_time_up: bool = False
    awaited: dict[str, AnyRequest] = field(default_factory=dict)
    """The unlimited requests that later steps wait for, by key. Goals add them in a first step."""
    rows: dict[str, list[Mapping[str, object]]] = field(default_factory=lambda: defaultdict(list))
    """To be stored, by kind."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Goal(ABC):
    """One thing that a block asks for, such as a configuration's games or one tournament."""

    requests: Sequence[AnyRequest]
    """What it will ask for, as far as is known without looking at what is stored."""
    upcoming: Sequence[Upcoming] = ()
    """What it has yet to ask for, after the step that it is at."""
    results_view: ClassVar[str] = ""
    """The view of its own result, if it has one besides those of its configurations."""
    result_id: str | None = None
    """The id of its rows in that view, once there are any."""
    race: Race | None = None
    """How its strategies stand at its end, if it ranks any."""
    met_target: str | None = None
    """The target of its own that this run's work has met, in words."""

    @abstractmethod
    def steps(self, run: RunContext) -> Steps[None]: ...


class Block(ABC):
    """One block of a sweep, with its keys read but its axes not yet multiplied out."""

    key: ClassVar[str]
    """Its name in a sweep file, and that of its command."""

    @abstractmethod
    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path) -> None:
        """Raises `BadInput` for any key that is wrong. Plug-ins are looked for from `folder`."""

    @property
    @abstractmethod
    def count(self) -> int:
        """Its configurations, counted without making them."""

    @abstractmethod
    def goals(self) -> Iterable[Goal]:
        """Raises `BadInput` for any value that is wrong."""


def refuse_too_many(count: int) -> None:
    if count > MOST_CONFIGURATIONS:
        raise BadInput(
            f"that makes {count:,} configurations, and a sweep may have "
            f"{MOST_CONFIGURATIONS:,}. Shorten an axis, or split the sweep."
        )
