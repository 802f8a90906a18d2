"""The part of the game contract for real games: their records, and following one as it goes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic

from parlour.games.contract.advising import Position
from parlour.games.contract.coaching import Decision
from parlour.games.contract.options import RulesT
from parlour.games.contract.state import Event, GameState
from parlour.games.contract.words import Line, Prompt


class FollowedGame(ABC):
    """A real game, which one of its players types in as it goes. It neither asks nor prints."""

    opening: Sequence[Line] = ()
    """How the game stood when it was taken up."""

    @property
    @abstractmethod
    def record(self) -> str:
        """All of the game so far, as it is written down."""

    @property
    @abstractmethod
    def state(self) -> GameState | None:
        """The game if the person is to move and can be advised, with the hidden hands made up."""

    @abstractmethod
    def prompt(self) -> Prompt | None:
        """Gives what to ask for next, or None once the game is over for the person."""

    @abstractmethod
    def view(self) -> dict[str, Any]:
        """Gives what the person knows and is asked for, as data for a page to draw.

        It has at least the `names`, the person's `seat`, the `round` from 0, and the `legal_moves`.
        """

    @abstractmethod
    def enter(self, text: str) -> list[Line]:
        """Takes what the person types, and says what follows. `BadInput` changes nothing."""

    @abstractmethod
    def undo(self) -> list[Line]:
        """Takes back the last text that was entered, or raises `BadInput` if there is none."""


class RecordFormat(ABC, Generic[RulesT]):
    """How people write a game down."""

    most_bytes = 200_000
    """A larger file is refused unread."""
    first_keys: tuple[str, ...] | None = None
    """The keys of a position that `begun` takes, if a real game can be followed."""

    @abstractmethod
    def stated(self, record: str) -> Mapping[str, Any]:
        """Gives the options that a record states."""

    @abstractmethod
    def decisions(
        self, rules: RulesT, record: str, warn: Callable[[str], None] | None = None
    ) -> Iterable[Decision]:
        """Gives the moves of those players whose hidden hands the record has.

        `warn` is told of each wrong line, and of each that could be meant otherwise. Without it,
        or with no move left to give, the wrong lines raise `BadInput`.
        """

    def players(self, record: str) -> Sequence[str]:
        """Gives the names in a record by seat, with `YOU` for whoever wrote it."""
        raise NotImplementedError

    def begun(self, players: str, position: Position) -> str:
        """Gives the first lines of a real game's record, from a typed list of its players."""
        raise NotImplementedError

    def followed(self, rules: RulesT, record: str) -> FollowedGame:
        """Takes a real game up where its record ends."""
        raise NotImplementedError

    def without_names(self, move: str, names: Sequence[str]) -> str:
        """Respells a move that names another player, for a state, which knows no names."""
        return move

    @abstractmethod
    def written(self, rules: RulesT, names: Sequence[str], events: Iterable[Event]) -> str:
        """Gives the record of the events that somebody has seen."""
