"""Asks strategies for their moves in this process, as plain Python, and words their failures."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from parlour.base import WorkFailed, tell
from parlour.games.compiler import Answer, Answers, Player, Question, Seats, View
from parlour.games.contract import Event, GameState, IllegalMove
from parlour.tasks import Configuration
from parlour.tasks.players import TIME_LIMIT, players_of

PATIENCE = TIME_LIMIT
"""The seconds that a plug-in may take over one answer."""


class _Overdue(BaseException):
    """Stops a move that takes too long. Not an `Exception`, which the plug-in might catch."""


class Bots(Seats):
    """A configuration's strategies. Any policies and weights must be kept in this process."""

    def __init__(self, configuration: Configuration) -> None:
        super().__init__(players_of(configuration), interpreted=True)
        self._plugins, self._last_asked = configuration.plugins, "a strategy"

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        usual = zip(self.players, super().answers(question), strict=True)
        return [partial(self._answer, *each) for each in usual]

    def move_in(self, state: GameState) -> str:
        """Gives the move of the strategy in the mover's seat."""
        self._last_asked = self.players[state.mover or 0].name
        with self.blamed():
            return state.ask(self)

    def signals_in(self, state: GameState) -> list[Event]:
        """Has the strategies say what they say before the next move."""
        with self.blamed():
            return state.listen(self)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turns a strategy's failure into `WorkFailed`, with its name and a plug-in's line."""
        try:
            yield
        except KeyboardInterrupt as error:
            if where := self._where(error):
                tell(f"Interrupted in {self._last_asked}{where}")
            raise
        except (Exception, SystemExit, _Overdue) as error:
            is_worded = isinstance(error, IllegalMove | _Overdue)
            what = str(error) if is_worded else f"raised {type(error).__name__}: {error}"
            where = self._where(error) or "."
            raise WorkFailed(f"{self._last_asked} {what.rstrip('.')}{where}") from None

    def _answer(self, player: Player, answer: Callable[[Any], Any], view: Any) -> Any:
        self._last_asked = player.name
        with _within(PATIENCE if player.origin else None):
            return answer(view)

    def _where(self, error: BaseException) -> str:
        for plugin in self._plugins:
            if line := plugin.line_of(error):
                file, _, number = line.rpartition(", line ")
                source = plugin.sources.get(file, "").split("\n")[int(number) - 1 :][:1]
                return f" ({line}):\n    {''.join(source).strip()}"
        return ""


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
