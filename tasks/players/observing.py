"""What a worker learns of the plug-ins in a guarded process: who is asked, and what each prints."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from parlour.base import LOG_LIMIT
from parlour.games.contract import Ints
from parlour.tasks import Printed, SeatChoice

NOBODY = -1
asked = SimpleNamespace(word=np.full(1, NOBODY, np.int64))
"""Its `word` holds the seat of the plug-in that is being asked. A guard shares it with a worker."""


@dataclass
class Observer:
    """Says what is to be logged of a guarded call, and is filled in as the call goes on."""

    names: Sequence[str] | None = None
    """By seat, whose log it prints to. With None, all that is printed goes to standard error."""
    room: Mapping[str, int] = field(default_factory=dict)
    """By name, the characters that its log still takes."""
    heading: str = ""
    printed: dict[str, str] = field(default_factory=dict)
    seat: int | None = None
    """That of the plug-in which has crashed or hung, if that is known."""
    lost_seconds: float = 0.0
    """What that has cost."""

    @classmethod
    def logging(
        cls, seats: Sequence[SeatChoice], heading: str = "", used: Mapping[str, int] | None = None
    ) -> Self:
        names = [seat.name if seat.plugin else "" for seat in seats]
        room = {name: LOG_LIMIT - (used or {}).get(name, 0) for name in names if name}
        return cls(names, room, heading)

    def add(self, name: str, text: str) -> None:
        self.printed[name] = self.printed.get(name, "") + text


class Printing(io.RawIOBase):
    """A guarded process's standard output and error. What a plug-in prints is never a result."""

    name = "<stderr>"

    def __init__(self, cursor: Ints, send: Callable[[Printed], None]) -> None:
        self._cursor, self._send, self._observer = cursor, send, Observer()
        self._room: dict[str, int] = {}
        self._last_game: dict[str, int] = {}
        self._terminal, self._nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
        stream = io.TextIOWrapper(self, "utf-8", "backslashreplace", write_through=True)
        self._streams = sys.stdout = sys.stderr = stream

    @contextmanager
    def observed_by(self, observer: Observer) -> Iterator[None]:
        """Logs meanwhile, if so asked. What is written past Python's streams is then dropped."""
        self._observer, self._room, self._last_game = observer, dict(observer.room), {}
        sys.stdout = sys.stderr = self._streams
        for handle in (1, 2):
            os.dup2(self._terminal if observer.names is None else self._nowhere, handle)
        try:
            yield
        finally:
            self._room = {}

    def write(self, data: Any) -> int:
        if (names := self._observer.names) is None:
            return os.write(2, data)
        seat, game = int(asked.word[0]), int(self._cursor[0])
        only = next(iter(self._room)) if len(self._room) == 1 else ""
        if self._room.get(name := names[seat] if 0 <= seat < len(names) else only, 0) > 0:
            text = bytes(data[: 4 * self._room[name]]).decode(errors="replace")
            if self._last_game.get(name) != game:
                self._last_game[name] = game
                text = f"[{f'game {game} of ' * (game >= 0)}{self._observer.heading}]\n{text}"
            self._send(Printed(name, text[: self._room[name]]))
            self._room[name] -= len(text)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def close(self) -> None:
        """Stays open, as the next plug-in needs it."""
