"""Asks strategies for their moves in this process, as plain Python, and words their failures."""

import ctypes
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from parlour.base import WorkFailed, tell
from parlour.games.agents import GameFault, StateSeats, StateStrategy, deed_of
from parlour.games.compiler import Answer, Answers, Player, Question, View
from parlour.games.contract import Event, GameState
from parlour.tasks import Configuration
from parlour.tasks.players import TIME_LIMIT, players_of

PATIENCE = TIME_LIMIT
"""The seconds that a plug-in may take over one answer."""


class _Overdue(BaseException):
    """Stops a move that takes too long. Not an `Exception`, which the plug-in might catch."""

    def __str__(self) -> str:
        return f"did not answer within {PATIENCE:g} s"


class Bots(StateSeats):
    """A configuration's strategies. Any policies and weights must be kept in this process."""

    def __init__(self, configuration: Configuration) -> None:
        super().__init__(players_of(configuration), interpreted=True)
        self._plugins, self._last_asked = configuration.plugins, "a strategy"

    def answers(self, question: Question[View, Answer]) -> Answers[View, Answer]:
        usual = zip(self.players, super().answers(question), strict=True)
        return [partial(self._answer, *each) for each in usual]

    def move_in(self, state: GameState) -> str:
        """Gives the move of the strategy in the mover's seat."""
        player = self.players[state.mover or 0]
        is_timed = player.origin and isinstance(player.strategy, StateStrategy)
        self._last_asked = player.name
        with self.blamed(), _within(PATIENCE if is_timed else None):
            return super().move_in(state)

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
            who = "the game" if isinstance(error, GameFault) else self._last_asked
            what = str(error) if isinstance(error, _Overdue) else deed_of(error)
            where = self._where(error) or "."
            raise WorkFailed(f"{who} {what.rstrip('.')}{where}") from None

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
    if seconds is None:
        yield
        return
    is_main = threading.current_thread() is threading.main_thread()
    with (_by_alarm if is_main else _by_timer)(seconds):
        yield


@contextmanager
def _by_timer(seconds: float) -> Iterator[None]:
    """Stops a thread that no signal reaches, as soon as it next runs a line of Python."""
    thread, undecided = ctypes.c_ulong(threading.get_ident()), threading.Lock()

    def give_up() -> None:
        if undecided.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Overdue))

    timer = threading.Timer(seconds, give_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        if not undecided.acquire(blocking=False):
            timer.join()  # So that what it raises cannot come later, in other code.
        timer.cancel()


@contextmanager
def _by_alarm(seconds: float) -> Iterator[None]:
    def give_up(_signal: int, _frame: object) -> None:
        raise _Overdue

    earlier = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
