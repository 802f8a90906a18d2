"""The parts of the game contract that teach a person: records of games, and a card to print."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from parlour.base import Sheet
from parlour.games.contract.options import RulesT
from parlour.games.contract.state import Event, GameState


class Decision(NamedTuple):
    """A move to be reviewed."""

    state: GameState
    """The game just before it."""
    move: str
    where: Mapping[str, Any]
    """The first columns of its row, such as `turn` or `line`, with the `player`'s name."""


class RecordFormat(ABC, Generic[RulesT]):
    """How people write a game down. A wrong line raises `BadInput`."""

    @abstractmethod
    def stated(self, record: str) -> Mapping[str, Any]:
        """Gives the options that a record states."""

    @abstractmethod
    def decisions(self, rules: RulesT, record: str) -> Iterable[Decision]:
        """Gives the moves of those players whose hidden hands the record has."""

    @abstractmethod
    def written(self, rules: RulesT, names: Sequence[str], events: Iterable[Event]) -> str:
        """Gives the record of the events that somebody has seen."""


@dataclass(frozen=True, kw_only=True)
class Card:
    """One page of rules of thumb, which the game's strategy `card` keeps to."""

    rules: Sequence[str]
    """A sentence or two each."""
    tables: Sequence[Sheet]
    measured_beside: Sequence[str]
    """The strategies that it is to be played against, or beside."""
