"""The part of the game contract that the solver reads.

A game that can be solved gives each player a private hand, after which every move is public. It is
described in plain Python, and the solver turns that description into arrays. Like `_contract.py`,
this file loads neither Numba nor NumPy.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from parlour.games._contract import RulesT
from parlour.games._phrasebook import Phrasebook

Deal: TypeAlias = tuple[int, ...]
"""Each player's hand, as its place among that player's `hands`."""

Position = TypeVar("Position", bound=Hashable)

CHOOSE = "choose"
"""The infoset at which a player picks a hand, in a game where hands are chosen."""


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
    """Promises that every stake is a `BetOnTotal` and every deal `possible`.

    The solver then never lists the deals, and beliefs are over the total. Otherwise they are over
    the next player's hand.
    """
    separator: str = ","
    """What stands between the moves in an infoset's name."""

    @abstractmethod
    def mover(self, position: Position) -> int:
        """Whose turn it is, counting from 0."""

    @abstractmethod
    def moves(self, position: Position) -> Sequence[Move[Position]]:
        """The legal moves, of which there is at least one."""

    def weights(self, player: int) -> Sequence[float]:
        """How often each hand is dealt, in proportion."""
        return [1] * len(self.hands[player])

    def possible(self, deal: Deal) -> bool:
        """Whether these hands can be dealt together."""
        return True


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


class Solving(ABC, Generic[RulesT]):
    """How a game is laid out for the solver."""

    revision: int
    """Raised whenever a solve of this game gives other results."""
    rules: type[RulesT]
    always_named: tuple[str, ...] = ("players",)
    """The rules that a label gives even when they are at their defaults."""

    @abstractmethod
    def size(self, rules: RulesT) -> Size:
        """Worked out without building anything, so that a game too large is refused at once."""

    @abstractmethod
    def layout(self, rules: RulesT) -> Layout[Any]:
        """The game under these rules."""

    @abstractmethod
    def is_duel(self, rules: RulesT) -> bool:
        """Whether there are two players and one wins what the other loses, so CFR must converge."""

    def phrasebook(self, rules: RulesT) -> Phrasebook:
        """The words for playing against the solved policy. Without any, its own names are used."""
        return Phrasebook()
