"""The part of the game contract for learning to play by practice."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple

from parlour.games.contract.engine import Ints
from parlour.games.contract.options import RulesT

if TYPE_CHECKING:
    from parlour.games.compiler import Seats, Weights
    from parlour.games.nets import Experience


class NetShape(NamedTuple):
    """How many features a game gives."""

    context: int
    """Of a decision."""
    move: int
    """Of each of its moves."""
    hidden: int
    """Of each move too, from what the player cannot see. Only the critic gets them."""


class Practice(ABC):
    """One table at which a net plays to learn."""

    @abstractmethod
    def play(self, games: Ints, weights: Weights, experience: Experience, cursor: Ints) -> None:
        """Plays the games of these numbers, and adds the learners' decisions to the experience."""


class Learning(ABC, Generic[RulesT]):
    """What the trainer needs of a game of rivals. It imports lazily."""

    revision: int
    """Raised whenever the engine, the features, the rewards or the trainer give other weights."""
    shape: NetShape
    strategy: str
    """The built-in strategy whose rule takes `Weights`."""
    yardstick: str
    """The built-in strategy against which a training's strength is measured."""
    table_sizes: Sequence[int]
    """The players in each game of a batch, for a training that is given no `players`."""
    shipped: Mapping[str, Path] = {}
    """The files of all weights that the package has ever come with, by version."""
    current_shipped: Sequence[str] = ()
    """The versions that `shipped_for` gives today."""

    @abstractmethod
    def practice(self, rules: RulesT, key: int, seats: Seats, learners: int) -> Practice:
        """The first `learners` seats learn, and the others play as in `seats`."""

    @abstractmethod
    def usual_games(self, tables: Sequence[RulesT]) -> int:
        """A round number of games at these tables that takes about a minute to learn from."""

    def at_table_of(self, rules: RulesT, players: int) -> RulesT:
        """The same rules for another number of players, less any that cannot apply there."""
        return rules.model_copy(update={"players": players})

    def is_fit_for(self, trained: RulesT, played: RulesT) -> bool:
        """Whether weights that were trained under some rules do for others, table size aside."""
        return self.at_table_of(trained, played.seat_count) == played

    def shipped_for(self, rules: RulesT) -> str | None:
        """The version of the package's weights that is played under these rules, if any is."""
        return None

    def nearest_shipped(self, rules: RulesT) -> str | None:
        """The version to make do with, under any rules, for a hint that cannot wait."""
        return None
