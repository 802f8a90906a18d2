"""The words in which a game is told, and a person is asked. Nothing here prints or reads."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeAlias

from parlour.base import BadInput
from parlour.games.contract.options import RulesT
from parlour.games.contract.state import Event

YOU = "You"
"""The name of the person's seat."""

Tone: TypeAlias = Literal["plain", "heading", "good", "bad", "aside"]


class Line(NamedTuple):
    """Some text to show. A tone is only colour, so the words must do without it."""

    text: str
    tone: Tone = "plain"


class Prompt(NamedTuple):
    """What a person is shown when they are to move."""

    question: str
    guide: str
    """The rules in short, and what to type."""
    listing: str = ""
    """The legal moves, if the game lists them on request."""
    before: Sequence[Line] = ()


class Words(Generic[RulesT]):
    """Tells one game to one person, or to someone who watches and may see everything."""

    repeats_own_moves = False
    """Whether the person is told their own moves too. At a table they have only just typed them."""

    def __init__(self, rules: RulesT, names: Sequence[str], person: int | None) -> None:
        self.rules, self.names, self.person = rules, names, person

    def tell(self, event: Event) -> Iterable[Line]:
        """Words an event by the method `on_KIND`, which takes the event's other keys, or plainly.

        Events come in order, and those that are another seat's secret never do.
        """
        facts = {key: value for key, value in event.items() if key not in ("kind", "seen_by")}
        if worded := getattr(self, f"on_{event['kind']}", None):
            return list(worded(**facts))
        return [Line(" ".join([f"  {event['kind']}", *(f"{k}={v}" for k, v in facts.items())]))]

    def prompt(self, view: Mapping[str, Any], moves: Sequence[str]) -> Prompt:
        """Asks the person for one of their legal moves."""
        seen = [Line(f"  {key}: {value}", "aside") for key, value in view.items()]
        return Prompt(f"Your move? ({', '.join(moves)})", "Type one of the moves.", before=seen)

    def tells_moves_of(self, seat: int) -> bool:
        """Tells whether a seat's moves are put into words."""
        return self.repeats_own_moves or seat != self.person

    def does(self, seat: int, phrase: str) -> str:
        """Says what a seat does: `You bid`, or `Ada bids`."""
        verb, space, rest = phrase.partition(" ")
        ending = "" if self.names[seat] == YOU else "es" if verb.endswith("s") else "s"
        return f"{self.names[seat]} {verb}{ending}{space}{rest}"


def numbers_in(text: str, expected: str) -> list[int]:
    """Reads `3 5`, `3,5`, `[3, 5]`, `3+5` and `3x5` alike. `expected` says what to type if not."""
    words = re.findall(r"[^\s,+x×\[\](){}]+", text)
    if not words or not all(re.fullmatch(r"[0-9]{1,6}", word) for word in words):
        raise BadInput(expected)
    return [int(word) for word in words]


def yes_or_no(text: str) -> bool:
    """Reads an answer in lower case, or raises `BadInput`."""
    if text not in ("y", "yes", "n", "no"):
        raise BadInput("Type yes or no.")
    return text.startswith("y")
