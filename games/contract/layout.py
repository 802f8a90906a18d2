"""The moves and stakes of a solvable game, in plain Python, which the solver turns into arrays.

Such a game gives each player a private hand, after which every move is public, chance's too.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, TypeVar

Deal: TypeAlias = tuple[int, ...]
"""Each player's hand, as its place among that player's `hands`."""


Position = TypeVar("Position", bound=Hashable)


CHOOSE = "choose"
"""The infoset at which a player picks a hand, in a game where hands are chosen."""

CHANCE = -1
"""The mover where a card is turned up or a die is rolled, for all to see."""


class Stake(ABC):
    """What a move wins and loses once the hands are shown. Equal stakes must hash alike."""

    @abstractmethod
    def payoffs(self, deal: Deal) -> Sequence[float]:
        """What each player gets."""


@dataclass(frozen=True)
class BetOnTotal(Stake):
    """Pays `amounts` if the hands add up to `total`, a hand counting as its place among `hands`."""

    total: int
    amounts: tuple[float, ...]

    def payoffs(self, deal: Deal) -> Sequence[float]:
        return self.amounts if sum(deal) == self.total else (0.0,) * len(deal)


@dataclass(frozen=True)
class BetOnCount(Stake):
    """Between two: `backer` wins 1 if the hands' counts add up to `least` or more, else loses 1."""

    backer: int
    least: int
    counts: tuple[tuple[int, ...], ...]
    """For each player and hand, a small whole number."""

    def payoffs(self, deal: Deal) -> Sequence[float]:
        is_reached = self.counts[0][deal[0]] + self.counts[1][deal[1]] >= self.least
        return (1, -1) if is_reached == (self.backer == 0) else (-1, 1)


class Move(NamedTuple, Generic[Position]):
    name: str
    then: Position | None
    """Where it leads, or None if it ends the game."""
    stake: Stake | None = None
    """A game pays the sum of the stakes on its moves."""


class Layout(ABC, Generic[Position]):
    """A game under given rules.

    A position holds what decides the rest of the game, and no more: the fewer there are, the
    sooner the tree is built. Players remember every move, whatever the position forgets.
    """

    hands: Sequence[Sequence[str]]
    """For each player, the names of the hands that they may hold."""
    start: Position
    chosen: bool = False
    """Whether players pick their own hands, in secret, before the first move."""
    by_total: bool = False
    """Promises that every stake is a `BetOnTotal`, hands are independent, and chance has no move.

    The solver then never lists the deals, and beliefs are over the total. Otherwise they are over
    the next player's hand.
    """
    separator: str = ","
    """What stands between the moves in an infoset's name."""

    @abstractmethod
    def mover(self, position: Position) -> int:
        """Whose turn it is, counting from 0, or `CHANCE`."""

    @abstractmethod
    def moves(self, position: Position) -> Sequence[Move[Position]]:
        """The legal moves, of which there is at least one."""

    def odds(self, position: Position, deal: Deal) -> Sequence[float]:
        """Where `CHANCE` moves: in proportion, how often it makes each move with this deal."""
        return [1] * len(self.moves(position))

    def default_move(self, position: Position) -> Move[Position] | None:
        """What is played off a partial tree, in a game whose `Solving` says that it `can_grow`.

        Every position but the start has one. It ends the game with a `BetOnCount` that the other
        player backs. All other moves have no stake, and pass the turn.
        """
        return None

    def weights(self, player: int) -> Sequence[float]:
        """How often each hand is dealt, in proportion."""
        return [1] * len(self.hands[player])

    def possible(self, deal: Deal) -> bool:
        """Whether these hands can be dealt together."""
        return True

    def deal_weight(self, deal: Deal) -> float:
        """From 0 to 1: scales how often these hands are dealt together, as from one deck."""
        return float(self.possible(deal))


@dataclass(frozen=True, kw_only=True)
class Size:
    """How large a game's tree is."""

    turns: int
    """Sequences of public moves after which someone has to move."""
    infosets: int
    actions: int
    """Summed over the infosets: the rows of a policy."""
    beliefs: int
    """The length of the longest list of beliefs."""
