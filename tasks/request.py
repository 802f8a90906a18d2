"""A request: a configuration, and how much of it is wanted."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Protocol, Self, TypeAlias, TypeVar

from parlour.tasks.configuration import Configuration
from parlour.tasks.job import Job
from parlour.tasks.stored import Stored

Rows: TypeAlias = Sequence[Mapping[str, object]]


class Budget(Protocol):
    """How much of a configuration is wanted."""

    @property
    def asked(self) -> int | None:
        """The most games or iterations, or None if there is no end to them."""

    @property
    def is_endless(self) -> bool:
        """Whether it goes on until it is stopped."""

    def joined(self, other: Self) -> Self | None:
        """The budget that is met just when both are, if there is one."""


BudgetT = TypeVar("BudgetT", bound=Budget)


@dataclass(frozen=True)
class Request(ABC, Generic[BudgetT]):
    """What a step asks for. Each subclass knows the job that meets it."""

    configuration: Configuration
    budget: BudgetT
    is_listed: bool = field(default=True, kw_only=True, compare=False)
    """Whether a run's tables show it."""
    is_prerequisite: bool = field(default=False, kw_only=True, compare=False)
    """Whether only other work needs it. The run's record then has it only if it takes work."""

    task: ClassVar[str]
    """The name of the Prefect task that runs it."""
    is_recorded: ClassVar[bool] = True
    """Whether the workspace lists its configuration. One that fails is listed all the same."""

    @classmethod
    @abstractmethod
    def jobs(cls, requests: Sequence[Self], stored: Stored) -> Iterable[Job]:
        """For each request, a job for what is not stored yet."""

    @classmethod
    def records_of(cls, requests: Sequence[Self]) -> Mapping[str, Rows]:
        """Rows to store, by kind, of all that one run asks of one configuration."""
        return {}

    @property
    def key(self) -> str:
        """Requests with the same key add to the same results, so only one has a job at a time."""
        return self.configuration.config_id

    @property
    def label(self) -> str:
        """What it is, but for the game."""
        return self.configuration.label

    @property
    def name(self) -> str:
        return f"{self.configuration.game} {self.label}"

    @property
    def kernels(self) -> set[tuple[str, str]]:
        """Stands for the code that is compiled before its work can begin."""
        return {(self.configuration.game, seat.strategy) for seat in self.configuration.seats}

    def joined(self, other: Self) -> Self | None:
        """One request that meets both, if there is one. Else they are met one after the other."""
        budget = self.budget.joined(other.budget)
        return None if budget is None else self.with_budget(budget)

    def with_budget(self, budget: BudgetT) -> Self:
        return replace(self, budget=budget)

    def check_beside(self, earlier: Self) -> None:
        """Raises `BadInput` if a sweep may not hold both this and an earlier one with its key."""


AnyRequest: TypeAlias = Request[Any]
