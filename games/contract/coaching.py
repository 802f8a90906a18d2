"""The parts of the game contract that teach a person: moves to review, and a card to print."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from parlour.base import Sheet
from parlour.games.contract.state import GameState


class Decision(NamedTuple):
    """A move to be reviewed."""

    state: GameState
    """The game just before it."""
    move: str
    where: Mapping[str, Any]
    """The first columns of its row, such as `turn` or `line`, with the `player`'s name."""


@dataclass(frozen=True, kw_only=True)
class Card:
    """One page of rules of thumb, which the game's strategy `card` keeps to."""

    rules: Sequence[str]
    """A sentence or two each."""
    tables: Sequence[Sheet]
    measured_beside: Sequence[str]
    """The strategies that it is to be played against, or beside."""
