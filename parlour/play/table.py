"""Seats strategies and people at a game in progress. It knows nothing of a terminal."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from parlour.advice import OnProgress, Review, reviewed
from parlour.base import BadInput
from parlour.games.contract import Advice, Advising, Decision, Event, GameState, PolicySource
from parlour.games.contract import RecordFormat


@dataclass(kw_only=True)
class GameTable:
    """A game with somebody in each seat. A person's move is given, and a bot's is asked for."""

    state: GameState
    ask: Callable[[GameState], str]
    """Gives the move of the strategy in the mover's seat."""
    names: Sequence[str]
    listen: Callable[[GameState], list[Event]] = lambda _: []
    """Gives what the strategies say before a move, as `GameState.listen` does."""
    person: int | None = None
    """The person's seat, if anybody plays."""
    strategies: Sequence[str] = ()
    """The name of each seat's strategy."""
    advising: Advising[Any] | None = None
    policies: PolicySource = field(default_factory=PolicySource)
    record_format: RecordFormat[Any] | None = None
    source: Mapping[str, Any] = field(default_factory=dict)
    """The `game` and the `keys` that set this table again."""

    def __post_init__(self) -> None:
        self.events: list[Event] = []
        """All that the person has seen so far. Without a person, that is everything."""
        self._decisions: list[Decision] = []
        self._note(self.state.opening)

    def play(self, move: str) -> list[Event]:
        """Makes the person's move, and gives what they see of it."""
        self._check_turn()
        records = self.record_format
        return self._make(records.without_names(str(move), self.names) if records else move)

    def bots_moves(self) -> Iterator[Event]:
        """Plays the bots' moves one by one, until the person is to move or the game is over."""
        while True:
            yield from self._note(self.listen(self.state))
            if self.state.mover in (None, self.person):
                return
            yield from self._make(self.ask(self.state))

    def advance(self) -> list[Event]:
        """Plays all the `bots_moves`, and gives what the person sees of them."""
        return list(self.bots_moves())

    def hint(self) -> Advice:
        """Gives advice for the person, without waiting for a solve or a training."""
        self._check_turn()
        self._note(self.listen(self.state))
        return self._adviser().advice_on(self.state, self.policies, is_hurried=True)

    def decisions(self) -> Iterable[Decision]:
        """Gives the person's moves so far. Where games have records, each has its line in one."""
        if self.record_format and self.person is not None:
            return self.record_format.decisions(self.state.rules, self.record())
        return self._decisions

    def review(self, progress: OnProgress | None = None) -> Review:
        """Sets each of the person's moves so far beside the advice for it."""
        return reviewed(self._adviser(), self.decisions(), self.policies, progress)

    def record(self) -> str:
        """Writes what the person has seen as people write this game down."""
        if not self.record_format:
            raise BadInput(f"{self.state.game} is not written down, but a table can be `saved`.")
        return self.record_format.written(self.state.rules, self.names, self.events)

    def saved(self) -> dict[str, Any]:
        """Gives the game as data for JSON, from which `parlour.table` takes it up again."""
        source = json.loads(json.dumps(self.source, default=str))  # NumPy's numbers, as if typed.
        return {**source, "moves": [move for _, move in self.state.history]}

    def take_up(self, moves: Iterable[str]) -> None:
        """Plays a saved game's moves. The bots are asked too, so that they remember as they did."""
        for number, move in enumerate(moves, 1):
            if self.state.mover not in (None, self.person):
                self._note(self.listen(self.state))
                self.ask(self.state)
            try:
                self._make(move)
            except BadInput as error:
                raise BadInput(f"move {number} of the saved game cannot be made. {error}") from None

    def _make(self, move: str) -> list[Event]:
        self._note(self.listen(self.state))
        seat, turn = self.state.mover, len(self.state.history)
        before = self.state.copy() if seat == self.person else None
        seen = self._note(self.state.play(move))
        if before and seat is not None:
            where = {"turn": turn, "player": self.names[seat]}
            self._decisions.append(Decision(before, self.state.history[-1][1], where))
        return seen

    def _check_turn(self) -> None:
        """Keeps a person from moving for a bot, and from advice that goes by a bot's hand."""
        if (seat := self.state.mover) is None:
            raise BadInput("The game is over.")
        if self.person not in (None, seat):
            raise BadInput(f"It is {self.names[seat]}'s turn. `advance()` plays the bots' moves.")

    def _adviser(self) -> Advising[Any]:
        if not self.advising:
            raise BadInput(f"{self.state.game} gives no advice.")
        return self.advising

    def _note(self, events: Iterable[Event]) -> list[Event]:
        """Keeps and gives those events that the person sees."""
        seen = [each for each in events if self.person in (None, each.get("seen_by", self.person))]
        self.events += seen
        return seen
