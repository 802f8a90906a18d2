"""The part of the game contract that plays."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias

from parlour.base import BadInput, digest
from parlour.games.contract.options import Rules, RulesT

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from parlour.games.compiler import PolicyTables, Seats, Strategy


Ints: TypeAlias = "NDArray[np.int64]"


class Moves(NamedTuple):
    """Some games, move by move."""

    results: Mapping[str, Ints]
    """For each game, those of its metrics that say how it ended."""
    rows: Mapping[str, NDArray[Any] | Sequence[Any]]
    """For each move, in order: `game_index`, `turn`, `seat`, the move, and what went before it.

    An array of two dimensions is a list in each row, filled up with zeros.
    """


class PlayedRounds(NamedTuple):
    """The rules of each solve that a strategy plays by."""

    needed: Sequence[Rules]
    """These are solved first, if need be."""
    optional: Sequence[Rules] = ()
    """These are played only if a good solve is stored."""


class Table(ABC):
    """A game set up with its rules, seed and players, ready to play any game number."""

    @abstractmethod
    def play(self, first: int, count: int, cursor: Ints) -> Mapping[str, Ints]:
        """Plays `count` games from number `first`, and gives each metric's value in each.

        A game's number is written to `cursor[0]` as it begins, so that a failure can name it.
        """

    def exact(self) -> Mapping[str, Mapping[int, float]]:
        """For each metric that can be worked out without playing, the chance of each value."""
        return {}

    def moves(self, games: Ints, cursor: Ints) -> Moves | None:
        """Gives these games' moves from a log that `play` keeps, or None to leave it to a state."""
        return None


class IllegalMove(Exception):
    """A strategy broke the rules. The message completes "the strategy ...": "played 7 twice"."""


def root_key(game: str, seed: int) -> int:
    return int(digest(game, seed), 16) >> 1


class Engine(ABC, Generic[RulesT]):
    """What workers need of a game: its options, its strategies, and a table to play at."""

    revision: int
    """Raised whenever the engine or a built-in strategy gives other results."""
    rules: type[RulesT]
    default_strategy: str
    slow_strategies: tuple[str, ...] = ()
    """Those that take so long that they enter a tournament only when they are named."""
    rivals: bool = False
    """Whether the seats play against each other. A game with `players` must say, either way.

    `compare` then seats a contender in seat 0, and a tournament plays pairings.
    """
    columns: tuple[str, ...]
    """The metrics that are kept game by game."""
    uncounted: tuple[str, ...] = ()
    """The metrics that get no histogram, being codes and not amounts."""
    has_exact: bool = False
    """Whether `Table.exact` gives anything."""
    clears_memory: bool = False
    """Whether its table zeroes `Seats.memory()` for each game, so that strategies may have some."""
    starter: Path | None = None
    """The file that `parlour new` copies: a commented strategy named `mine`."""

    @abstractmethod
    def strategies(self) -> Mapping[str, Strategy]:
        """The built-in strategies, by name."""

    @abstractmethod
    def table(self, rules: RulesT, key: int, seats: Seats) -> Table:
        """Sets the game up. `key` stands for the seed and is the root of every random stream."""

    def solved_rounds(self, rules: RulesT) -> Sequence[Rules]:
        """The rules of each solve whose policy goes into `PolicyTables`. Else raises `BadInput`."""
        raise BadInput("this game cannot seat a solved policy.")

    def rounds_played_by(self, strategy: str, rules: RulesT) -> PlayedRounds:
        """Gives the rounds in the `PolicyTables` of a strategy, by name, or raises `BadInput`."""
        return PlayedRounds(self.solved_rounds(rules))

    def policy_tables(self, policies: Mapping[Any, Any]) -> PolicyTables:
        """Lays out the policy of each of the `solved_rounds`.

        That is a `LogitPolicy` if the round has a logit model, and else each player's `PolicyTree`.
        A game that is played from its layout gets the rows of `policies`.
        """
        raise NotImplementedError
