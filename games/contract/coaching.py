"""The parts of the game contract that teach a person: a review of a game, and a card to print."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic

from parlour.base import Sheet
from parlour.games.contract.options import RulesT

if TYPE_CHECKING:
    from parlour.games.contract.advising import PolicySource


@dataclass(frozen=True, kw_only=True)
class Review:
    moves: Sequence[Mapping[str, Any]]
    """A row for each move that could be judged, with its `move`, the `best` and the `loss`."""
    method: str
    worst: Sequence[str]
    """The costliest moves, in a sentence each."""


class Reviewing(ABC, Generic[RulesT]):
    """How `parlour review` reads the record of a game. A wrong line raises `BadInput`."""

    @abstractmethod
    def stated(self, record: str) -> Mapping[str, Any]:
        """The options that a record gives."""

    @abstractmethod
    def review(self, rules: RulesT, record: str, solves: PolicySource) -> Review: ...


@dataclass(frozen=True, kw_only=True)
class Card:
    """One page of rules of thumb, which the game's strategy `card` keeps to."""

    rules: Sequence[str]
    """A sentence or two each."""
    tables: Sequence[Sheet]
    measured_beside: Sequence[str]
    """The strategies that it is to be played against, or beside."""
