"""Plays plug-ins in a process of their own, as compiled code that never returns can only be killed.

The two processes share three words of memory: the number of the game in play, a count that `mcts`
raises as it searches, and whether Numba is compiling. Neither takes from the time limit.
The first two words are the `cursor`.
"""

import mmap
import socket
import sys
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import numpy as np
import psutil

from parlour.base import BadInput, WorkFailed, collect_less_often, end_child, end_with_parent
from parlour.base import start_child
from parlour.games import agents
from parlour.games.contract import Ints, simulation_of
from parlour.tasks import Configuration, add_cpu_time, drop, keep, kept
from parlour.tasks.players.failures import WORKING_OUT, failure, rival_failure
from parlour.tasks.plugins import FileWatch, UncountedFile

Result = TypeVar("Result")
Argument = TypeVar("Argument")
Blame = Callable[[int, str], WorkFailed]
"""Words a failure, from the game's number and what the strategy did."""

TIME_LIMIT = 20.0
"""The CPU seconds that a plug-in may take over one game, unless its block says otherwise."""
_GAME, _SEARCHED, _COMPILING = range(3)
_SHARED_BYTES = 24
_NOT_BEGUN = -1
_SETUP_SECONDS = 600
_GAMES_WORTH = 30
_LEAST_WAIT, _WAIT_PER_SECOND_OF_LIMIT = 60, 30
"""For a game that uses no CPU time, as it sleeps or blocks."""
_POLL_EVERY = 0.1
_idle: list["_Guard"] = []


def guarded(
    function: Callable[[Argument, Ints], Result],
    argument: Argument,
    time_limit: float,
    blame: Blame,
    needs: Collection[str] = (),
) -> Result:
    """Calls `function(argument, cursor)` in a guarded process, which is kept for the next call.

    What this process keeps under the keys `needs` is kept in that one too.
    """
    data = {key: kept(key) for key in needs}
    try:
        guard = _idle.pop()
    except IndexError:
        guard = _Guard()
    try:
        if added := {key: value for key, value in data.items() if key not in guard.holds}:
            guard.call(_swap_data, (guard.holds - data.keys(), added), time_limit, blame)
            guard.holds = frozenset(data)
        outcome = guard.call(function, argument, time_limit, blame)
        if isinstance(outcome, UncountedFile):
            raise outcome  # The plug-in may have caught it, and remember, so its process is ended.
    except BaseException:
        guard.close()
        raise
    _idle.append(guard)
    if isinstance(outcome, Exception):
        raise outcome
    result: Result = outcome
    return result


def here_or_guarded(
    function: Callable[[Argument, Ints], Result],
    argument: Argument,
    configuration: Configuration,
    time_limit: float,
    *,
    blames_rival: bool = False,
) -> Result:
    """Calls `function(argument, cursor)` here, or in a guarded process if a plug-in takes part.

    Built-in players in plain Python get a process too, as threads would share one core.
    """
    if not (configuration.plugins or _has_python_player(configuration)):
        return function(argument, np.zeros(1, np.int64))
    blame: Blame = partial(failure, configuration)
    blame = (lambda _, what: rival_failure(configuration, what)) if blames_rival else blame
    return guarded(function, argument, time_limit, blame, fetch_data(configuration))


def _has_python_player(configuration: Configuration) -> bool:
    known = agents.strategies_of(simulation_of(configuration.game))
    return agents.is_by_state(known.get(seat.strategy) for seat in configuration.seats)


def fetch_data(configuration: Configuration) -> list[str]:
    """Puts its plug-ins' data files on this machine, and gives the keys that a guard needs."""
    for each in configuration.data_files:
        each.fetch_unless_copied(partial(kept, each.key))
    return configuration.seated_keys


def dismiss_guards() -> None:
    while _idle:
        _idle.pop().close()


def _swap_data(change: tuple[Collection[str], dict[str, Any]], _cursor: Ints) -> None:
    dropped, added = change
    drop(*dropped)
    for key, value in added.items():
        keep(key, value, expires=False)


class _Guard:
    holds = frozenset[str]()
    """The keys of the data that it keeps."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with tempfile.TemporaryFile() as memory, theirs:
            memory.truncate(_SHARED_BYTES)
            self.words = _words(memory.fileno())
            handles = (theirs.fileno(), memory.fileno())
            # What a plug-in prints is no result, so it goes to standard error.
            self.process = start_child(__name__, *handles, pass_fds=handles, stdout=2)
        self.connection = Connection(ours.detach())
        self._usage, self._counted = psutil.Process(self.process.pid), 0.0

    def call(self, function: Any, argument: Any, time_limit: float, blame: Blame) -> Any:
        self.words[_GAME] = game = _NOT_BEGUN
        self.connection.send((function, argument))
        waited, cpu_at_start, searched = 0.0, self._cpu_seconds(), self.words[_SEARCHED]
        # Counting polls, not reading a clock, spares a game that a sleeping laptop held up.
        while not self.connection.poll(_POLL_EVERY):
            waited, cpu = waited + _POLL_EVERY, self._cpu_seconds()
            if self.words.tolist() != [game, searched, 0]:
                (game, searched, _), waited, cpu_at_start = self.words.tolist(), 0.0, cpu
            # Compiling, or asking about every position at once, is far more than one game's work.
            longer = {_NOT_BEGUN: _SETUP_SECONDS, WORKING_OUT: _GAMES_WORTH * time_limit}
            most_cpu = longer.get(game, time_limit)
            if cpu - cpu_at_start > most_cpu:
                what = f"did not return within the time_limit of {time_limit:g} s of CPU time"
                raise blame(self._game, what)
            wait = max(_LEAST_WAIT, _WAIT_PER_SECOND_OF_LIMIT * time_limit, most_cpu)
            if waited > wait:
                raise blame(self._game, f"slept or was blocked, and did not return in {wait:g} s")
        try:
            outcome = self.connection.recv()
        except (EOFError, ConnectionError):
            what = f"ended its process with status {self.process.wait()}"
            raise blame(self._game, what) from None
        earlier, self._counted = self._counted, self._cpu_seconds()
        add_cpu_time(self._counted - earlier)
        return outcome

    def _cpu_seconds(self) -> float:
        with suppress(psutil.Error):  # If it has ended, the next poll says so.
            return float(sum(self._usage.cpu_times()[:2]))
        return 0.0

    @property
    def _game(self) -> int:
        return 0 if self.words[_GAME] == _NOT_BEGUN else int(self.words[_GAME])

    def close(self) -> None:
        end_child(self.process)
        self.connection.close()


def _words(handle: int) -> Ints:
    return np.frombuffer(mmap.mmap(handle, _SHARED_BYTES), np.int64)


def _serve(connection: Connection, words: Ints) -> None:
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: object) -> None:
            words[_COMPILING] += 1

        def on_end(self, _event: object) -> None:
            words[_COMPILING] -= 1

    event.register("numba:compiler_lock", Compiling())
    watch = FileWatch()
    while True:
        try:
            function, argument = connection.recv()
        except EOFError:
            return
        try:
            outcome = function(argument, words[:_COMPILING])
        except (BadInput, WorkFailed) as error:
            outcome = error
        except Exception as error:
            outcome = RuntimeError(f"{type(error).__name__}: {error}")
        connection.send(watch.refusal or outcome)


if __name__ == "__main__":
    end_with_parent()
    collect_less_often()
    _serve(Connection(int(sys.argv[1])), _words(int(sys.argv[2])))
