"""The base class of a kept game that is open in memory, and the parts that its kinds share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from parlour.advice import Review
from parlour.base import Sheet, sheet_of
from parlour.games.contract import Advice, Event, GameState, Line, Rules
from parlour.web.core import Progress
from parlour.web.table.kept_games import Action, KeptGame
from parlour.web.table.offered_games import OfferedGame

_MOST_ADVISED = 8


class Told(NamedTuple):
    """An event, with the game's words for it."""

    event: Event
    lines: Sequence[Line]


@dataclass(frozen=True, kw_only=True)
class Board:
    """All that a game's `board.html` is given. It has only what one seat can know."""

    rules: Rules
    names: Sequence[str]
    seat: int
    view: Any
    moves: Sequence[str] = ()
    """The moves on offer."""
    question: str = ""
    recent: Sequence[Told] = ()
    """What has happened since the seat's last move, that move included."""

    @classmethod
    def of(cls, state: GameState, names: Sequence[str], *, offers_moves: bool = False) -> "Board":
        """Gives the board that the mover sees."""
        seat, moves = state.mover or 0, state.legal_moves() if offers_moves else []
        return cls(rules=state.rules, names=names, seat=seat, view=state.view(seat), moves=moves)


@dataclass(frozen=True, kw_only=True)
class Setting:
    """What a session is opened with."""

    game: OfferedGame
    workspace: Path
    others: Callable[[], Iterable[KeptGame]]
    """Gives all the games that are kept."""


class Session(ABC):
    """A kept game in memory. It is used by one thread at a time, and may take long."""

    is_spare = False
    """Whether it may be deleted to make room."""

    def __init__(self, setting: Setting, saved: Mapping[str, Any], progress: Progress) -> None:
        self.setting, self.game = setting, setting.game

    @abstractmethod
    def act(self, action: Action, progress: Progress) -> None:
        """Does what a person asks, or raises `BadInput` and changes nothing."""

    @abstractmethod
    def saved(self) -> dict[str, Any]:
        """Gives the data for JSON from which it is opened again."""

    @abstractmethod
    def status(self) -> str:
        """Says in a few words how it stands."""

    @abstractmethod
    def page(self) -> dict[str, Any]:
        """Gives what its template shows. No later action changes any of that."""

    def adviser(self) -> Callable[[], Advice | None] | None:
        """Gives a function that advises on the position as it is now, if the person is to move."""
        return None


def advice_sheet(advice: Advice) -> Sheet:
    """Gives the first of the advised moves as a table, with any that are always shown."""
    columns = advice.shown or [name for row in advice.moves[:1] for name in row]
    rows = [
        [row[name] for name in columns]
        for place, row in enumerate(advice.moves)
        if place < _MOST_ADVISED or row["move"] in advice.always_shown
    ]
    return sheet_of("", columns, rows, places=2)


def in_sections(lines: Iterable[Line]) -> list[tuple[str, list[Line]]]:
    """Groups lines under their headings, the latest heading first."""
    sections: list[tuple[str, list[Line]]] = [("", [])]
    for text, tone in lines:
        if tone == "heading":
            sections.append((text.strip(), []))
        else:
            sections[-1][1].append(Line(text.strip(), tone))
    return [each for each in reversed(sections) if any(each)]


def as_data(result: Advice | Review) -> Any:
    """Gives the fields of a result as they come back from JSON, with none of NumPy's numbers."""
    return json.loads(json.dumps(asdict(result), default=lambda number: number.item()))
