"""The part of the game contract for the terminal: telling a game, and seating a person in it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar

from parlour.games.contract.advising import PolicySource
from parlour.games.contract.options import RulesT

if TYPE_CHECKING:
    from parlour.games.compiler import Player, Question

Answer = TypeVar("Answer")

YOU = "You"
"""The name of the person's seat."""

Tone: TypeAlias = Literal["plain", "heading", "good", "bad", "aside"]
StandIn: TypeAlias = Callable[[int, Any, Callable[[Any], Any]], Any]
"""Answers a question, given the seat, its view, and the way in which its strategy would answer."""


class Mistake(ValueError):
    """What a person typed is no legal move. They are shown the message, and asked again."""


class Screen(ABC):
    @abstractmethod
    def say(self, text: str = "", tone: Tone = "plain") -> None:
        """Shows a line, wrapped to fit. A tone is only colour, so the words must do without it."""

    @abstractmethod
    def ask(
        self, prompt: str, read: Callable[[str], Answer], guide: str, **commands: Callable[[], str]
    ) -> Answer:
        """Asks until `read` raises no `Mistake`. It is given the line stripped, in lower case.

        `help` shows the guide, `quit` leaves, and each command's name shows what it gives.
        """


@dataclass(frozen=True, kw_only=True)
class Hosting:
    """Says that a game's narrator can seat a person, and with whom."""

    adviser: str
    """The built-in strategy behind the person's seat, which hints can consult."""
    company: tuple[str, ...] = ()
    """The strategies that fill the other seats, in turn, unless others are asked for."""


@dataclass(frozen=True, kw_only=True)
class PlaySession(Generic[RulesT]):
    """One game that is about to be played in plain Python, in front of someone."""

    rules: RulesT
    key: int
    game_index: int
    players: Sequence[Player]
    names: Sequence[str]
    """What to call each seat."""
    person: int | None
    """The person's seat, who must be shown nothing hidden. None if they only watch."""
    screen: Screen
    solves: PolicySource = field(default_factory=PolicySource)
    """For hints to consult."""

    def does(self, seat: int, verb: str) -> str:
        """`You bid`, or `Ada bids`."""
        return does(self.names[seat], verb)


class Narrator(Generic[RulesT]):
    """Tells one game as the engine plays it, by standing between the engine and the seats."""

    def __init__(self, sitting: PlaySession[RulesT]) -> None:
        self.sitting = sitting
        self.rules = sitting.rules
        self.screen = sitting.screen
        self.record: list[str] = []
        """What the person has seen, in the lines that the game's `Reviewing` reads."""

    def stand_ins(self) -> Mapping[Question[Any, Any], StandIn]:
        """Who answers each question in place of the seats.

        The engine checks an answer afterwards, so a stand-in may see an illegal one.
        """
        return {}

    def begin(self) -> None:
        """Called before the first question."""

    def end(self, result: Mapping[str, int]) -> None:
        """Called with each metric's value, unless the game was cut short."""


def numbers_in(text: str, expected: str) -> list[int]:
    """Reads `3 5`, `3,5`, `[3, 5]`, `3+5` and `3x5` alike. `expected` says what to type if not."""
    words = re.findall(r"[^\s,+x×\[\](){}]+", text)
    if not words or not all(re.fullmatch(r"[0-9]{1,6}", word) for word in words):
        raise Mistake(expected)
    return [int(word) for word in words]


def yes_or_no(text: str) -> bool:
    if text not in ("y", "yes", "n", "no"):
        raise Mistake("Type yes or no.")
    return text.startswith("y")


def does(name: str, phrase: str) -> str:
    """Says what a seat does: `You bid`, or `Ada bids`."""
    verb, space, rest = phrase.partition(" ")
    ending = "" if name == YOU else "es" if verb.endswith("s") else "s"
    return f"{name} {verb}{ending}{space}{rest}"


class Terminal(Generic[RulesT]):
    """How a game is replayed, and played by a person."""

    hosting: Hosting | None = None
    """Given if a person can play the game, through its `narrator`."""

    def narrator(self, sitting: PlaySession[RulesT]) -> Narrator[RulesT]:
        """Tells one game move by move. Without one of its own, a replay gives only the result."""
        return Narrator(sitting)
