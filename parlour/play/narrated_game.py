"""Plays one game on the sweeps' own engine, with its narrator between the engine and the seats."""

import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from parlour.base import WorkFailed, tell
from parlour.games.compiler import Answer, Answers, Question, Seats, View
from parlour.games.contract import IllegalMove, Narrator, PlaySession, Simulation, StandIn
from parlour.tasks.plugins import Plugin
from parlour.tasks.simulation import GamesBudget

PATIENCE = GamesBudget.time_limit
"""Seconds that a plug-in may take over one answer."""


class _Overdue(BaseException):
    """Stops a move that takes too long. Not an `Exception`, which the plug-in might catch."""


def play_narrated(
    simulation: Simulation[Any], narrator: Narrator[Any], plugins: Sequence[Plugin]
) -> dict[str, int]:
    """Gives each metric's value. If a strategy fails, raises `WorkFailed` with its line."""
    sitting = narrator.sitting
    seats = _NarratedSeats(sitting, narrator.stand_ins(), plugins)
    table = simulation.table(sitting.rules, sitting.key, seats)
    narrator.begin()
    try:
        metrics = table.play(sitting.game_index, 1, np.zeros(1, np.int64))
    except IllegalMove as error:
        raise WorkFailed(f"{seats.last_asked} {error}.") from None
    result = {name: int(values[0]) for name, values in metrics.items()}
    narrator.end(result)
    return result


class _NarratedSeats(Seats):
    def __init__(
        self,
        sitting: PlaySession[Any],
        stand_ins: Mapping[Question[Any, Any], StandIn],
        plugins: Sequence[Plugin],
    ) -> None:
        super().__init__(sitting.players, interpreted=True)
        self._stand_ins = stand_ins
        self._plugins = plugins
        self.last_asked = "a strategy"

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        usual = [partial(self._ask, *each) for each in enumerate(super().answers(question))]
        if question not in self._stand_ins:
            return usual
        stand_in = self._stand_ins[question]
        return [partial(_through, stand_in, *each) for each in enumerate(usual)]

    def _ask(self, seat: int, answer: Callable[[Any], Any], view: Any) -> Any:
        player = self.players[seat]
        self.last_asked = player.name
        try:
            with _within(PATIENCE if player.origin else None):
                return answer(view)
        except KeyboardInterrupt as error:
            if where := self._where(error):
                tell(f"Interrupted in {player.name}{where}")
            raise
        except (Exception, SystemExit, _Overdue) as error:
            worded = isinstance(error, IllegalMove | _Overdue)
            what = str(error) if worded else f"raised {type(error).__name__}: {error}"
            raise WorkFailed(f"{player.name} {what.rstrip('.')}{self._where(error)}") from None

    def _where(self, error: BaseException) -> str:
        for plugin in self._plugins:
            if line := plugin.line_of(error):
                file, _, number = line.rpartition(", line ")
                source = plugin.sources.get(file, "").split("\n")[int(number) - 1 :][:1]
                return f" ({line}):\n    {''.join(source).strip()}"
        return ""


def _through(stand_in: StandIn, seat: int, usual: Callable[[Any], Any], view: Any) -> Any:
    return stand_in(seat, view, usual)


@contextmanager
def _within(seconds: float | None) -> Iterator[None]:
    if seconds is None or threading.current_thread() is not threading.main_thread():
        yield
        return

    def give_up(_signal: int, _frame: object) -> None:
        raise _Overdue(f"did not answer within {seconds:g} s")

    earlier = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
