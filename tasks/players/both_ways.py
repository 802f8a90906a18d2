"""Plays a plug-in's first games by its Python and by its compiled code, and compares the answers.

Both ways use the interpreted engine, so that even a part of a game can be compared. The work is
limited by the lines of Python that are run, and not by a clock, so every machine finds the same.
"""

import math
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager, suppress
from functools import cache, partial
from types import FrameType
from typing import Any, NamedTuple

import numba

from parlour.games.compiler import Answer, Answers, Memory, Player, Question, Seats, View
from parlour.games.contract import Ints, Rules, root_key, simulation_of


class Effort(NamedTuple):
    """The most that is played."""

    games: int
    lines: float
    seconds: float = math.inf
    """Of CPU time, for games on which no verdict rests."""


THOROUGH = Effort(games=32, lines=1_000_000)
BRIEF = Effort(games=2, lines=50_000)
"""For each set of values, of which a sweep or a search may have thousands."""
_FEWEST, _STRETCH = 8, 10
"""Until so many answers have been given, so many times the lines may be run."""
_ROUNDING = 1e-4
"""How far apart two real answers may be, as long as the games still end alike."""
_FAILURE = "failure"


class _Enough(BaseException):
    """Ends the games. Not an `Exception`, which the plug-in might catch."""


class RecordingSeats(Seats):
    """Seats one player everywhere, as plain Python, and records what comes of it."""

    def __init__(self, game: str, rules: Rules, player: Player, effort: Effort) -> None:
        super().__init__([player] * rules.seat_count, interpreted=True)
        self.game, self.rules, self.effort = game, rules, effort
        self.record: list[Any] = []
        """Each answer and each game's metrics, in order, and at the end any failure."""

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        return [partial(self._recorded, each) for each in super().answers(question)]

    def play(self, cursor: Ints) -> None:
        table = simulation_of(self.game).table(self.rules, root_key(self.game, 0), self)
        cursor[0] = 0
        try:
            with warnings.catch_warnings(action="ignore"), suppress(_Enough):
                table.play(0, 0, cursor)  # Fills the caches, so that their lines never count.
                deadline = time.process_time() + self.effort.seconds
                with _at_most(self.effort.lines, self.record):
                    for game in range(self.effort.games):
                        metrics = table.play(game, 1, cursor)
                        self.record.append({name: int(own[0]) for name, own in metrics.items()})
                        if time.process_time() > deadline:
                            break
        except (Exception, SystemExit):  # The real games report it, with a way to replay it.
            self.record.append(_FAILURE)

    def differs_compiled(self, cursor: Ints) -> bool:
        """Whether the compiled code departs from the record."""
        compiled = _CompiledSeats(self)
        compiled.play(cursor)
        return not all(map(_is_same, self.record, compiled.record))

    def _recorded(self, answer: Callable[[View], Answer], view: View) -> Answer:
        self.record.append(given := answer(view))
        return given


class _CompiledSeats(RecordingSeats):
    """Asks the compiled code as many questions as the Python was asked."""

    def __init__(self, python: RecordingSeats) -> None:
        unlimited = python.effort._replace(lines=math.inf)
        super().__init__(python.game, python.rules, python.players[0], unlimited)
        self._compiled, self._wanted = Seats(self.players), len(python.record)

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        addresses = self._compiled.answers(question)
        ask = _compiled_ask(question, numba.typeof(addresses))
        seats = range(len(self.players))
        return [partial(self._recorded, partial(ask, addresses, seat)) for seat in seats]

    def memory(self) -> Memory:
        return self._compiled.memory()

    def _recorded(self, answer: Callable[[View], Answer], view: View) -> Answer:
        if len(self.record) >= self._wanted:
            raise _Enough
        return super()._recorded(answer, view)


@contextmanager
def _at_most(lines: float, record: Sized) -> Iterator[None]:
    """Raises `_Enough` once games and plug-ins have run so many lines."""
    done = 0

    def count(_frame: FrameType, _event: str, _argument: object) -> Any:
        nonlocal done
        if (done := done + 1) > lines and (len(record) >= _FEWEST or done > lines * _STRETCH):
            raise _Enough
        return count

    def enter(frame: FrameType, _event: str, _argument: object) -> Any:
        module = frame.f_globals.get("__name__", "")
        return count if module.startswith(("parlour_", "parlour.games.")) else None

    earlier = sys.gettrace()
    sys.settrace(enter if math.isfinite(lines) else earlier)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        is_close = math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
        return is_close or (math.isnan(one) and math.isnan(other))
    return bool(one == other)


@cache
def _compiled_ask(question: Question[View, Answer], addresses: Any) -> Callable[..., Answer]:
    """Compiles `question.ask` for Python to call, with any view that the engine makes."""
    ask, takes = question.ask, (addresses, numba.int64, question.signature.args[0])
    dispatcher = numba.njit(no_cfunc_wrapper=True)(lambda at, seat, view: ask(at, seat, view))
    call: Callable[..., Answer] = dispatcher.compile(takes)
    return call
