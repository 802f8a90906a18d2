"""A sweep: configurations, each with its budget."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from parlour.base import BadInput
from parlour.games.contract import Figure
from parlour.tasks import Configuration
from parlour.tasks.sweeps.parse_values import located

MOST_CONFIGURATIONS = 100_000


class Budget(Protocol):
    """How much of a configuration is wanted."""

    @property
    def asked(self) -> int | None:
        """The most games or iterations, or None if there is no end to them."""

    @property
    def is_endless(self) -> bool:
        """Whether it goes on until it is stopped."""

    def joined(self, other: Self) -> Self:
        """What satisfies two blocks that ask for the same configuration."""


@dataclass(frozen=True)
class Request:
    configuration: Configuration
    budget: Budget
    is_listed: bool = True
    """Whether a run's tables show it. One that only a tournament asks for is in the standings."""


@dataclass(frozen=True)
class Tournament:
    """Strategies to be ranked under one set of rules, on the same deals."""

    figure: Figure
    tables: Mapping[tuple[int, ...], Request]
    """By the entrant's number; among rivals by two, of which the first takes the first seat."""


class Block(ABC):
    """One block of a sweep, with its keys read but its axes not yet multiplied out."""

    tournaments: Sequence[Tournament] = ()
    """Those that its requests are for, once they have been made."""

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def requests(self) -> Iterator[Request]: ...


@dataclass(frozen=True)
class Sweep:
    name: str
    requests: Sequence[Request]
    """One for each configuration."""
    stop_after: float | None = None
    """Seconds."""
    tournaments: Sequence[Tournament] = ()
    is_brief: bool = False
    """Whether a run prints only the rows that its findings are about."""

    @property
    def is_endless(self) -> bool:
        return any(request.budget.is_endless for request in self.requests)


def refuse_too_many(count: int) -> None:
    if count > MOST_CONFIGURATIONS:
        raise BadInput(
            f"that makes {count:,} configurations, and a sweep may have "
            f"{MOST_CONFIGURATIONS:,}. Shorten an axis, or split the sweep."
        )


def expand(blocks: Sequence[tuple[str, Block]]) -> list[Request]:
    """The distinct requests of some blocks, each of which comes with its place for messages."""
    total = 0
    for place, block in blocks:
        total += block.count
        with located(place):
            refuse_too_many(total)
    requests: dict[str, Request] = {}
    for place, block in blocks:
        with located(place):
            for request in block.requests():
                config_id = request.configuration.config_id
                if earlier := requests.get(config_id):
                    budget = earlier.budget.joined(request.budget)
                    request = Request(
                        earlier.configuration, budget, earlier.is_listed or request.is_listed
                    )
                requests[config_id] = request
    return list(requests.values())
