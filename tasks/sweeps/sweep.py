"""A sweep: configurations, each with its budget."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from parlour.base import BadInput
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


class Block(ABC):
    """One `[[simulate]]` or `[[solve]]`, with its keys read but its axes not yet multiplied out."""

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
                    request = Request(earlier.configuration, earlier.budget.joined(request.budget))
                requests[config_id] = request
    return list(requests.values())
