"""Plays plug-ins in a process of their own, as compiled code that never returns can only be killed.

The two processes share four words of memory: the number of the game in play, a count that `mcts`
raises as it searches, whether Numba is compiling, and the seat that is being asked. Searching and
compiling take nothing from the time limit. The first two words are the `cursor`.
"""

import mmap
import os
import socket
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import numpy as np
import psutil

from parlour.base import BadInput, Errand, WorkFailed, collect_less_often, end_child
from parlour.base import end_with_parent, send_errands_to, start_child
from parlour.games import agents
from parlour.games.contract import Ints, simulation_of
from parlour.tasks import Configuration, Printed, add_cpu_time, drop, keep, kept, programs
from parlour.tasks.players.failures import WORKING_OUT, failure, rival_failure
from parlour.tasks.players.observing import NOBODY, Observer, Printing, asked
from parlour.tasks.plugins import FileWatch, UncountedFile

Result = TypeVar("Result")
Argument = TypeVar("Argument")
Blame = Callable[[int, str], WorkFailed]
"""Words a failure, from the game's number and what the strategy did."""

TIME_LIMIT = 20.0
"""The CPU seconds that a plug-in may take over one game, unless its block says otherwise."""
_GAME, _SEARCHED, _COMPILING, _ASKED = range(4)
_SHARED_BYTES = 32
_NOT_BEGUN = -1
_SETUP_SECONDS = 600
_GAMES_WORTH = 30
_LEAST_WAIT, _WAIT_PER_SECOND_OF_LIMIT = 60, 30
"""For a game that uses no CPU time, as it sleeps or blocks."""
_POLL_EVERY = 0.1
_SECONDS_TO_START = 2.0
"""About what it costs to replace a guarded process."""
_RUN_IS_OVER = 2.0
"""The idle seconds after which it ends its programs. On a user's cluster it outlives the run."""
_idle: list["_Guard"] = []


def guarded(
    function: Callable[[Argument, Ints], Result],
    argument: Argument,
    time_limit: float,
    blame: Blame,
    needs: Collection[str] = (),
    observer: Observer | None = None,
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
            change = guard.holds - data.keys(), added
            guard.call(_swap_data, change, time_limit, blame, Observer())
            guard.holds = frozenset(data)
        outcome = guard.call(function, argument, time_limit, blame, observer or Observer())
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
    observer: Observer | None = None,
) -> Result:
    """Calls `function(argument, cursor)` here, or in a guarded process if a plug-in takes part.

    Built-in players in plain Python get a process too, as threads would share one core.
    """
    if not (configuration.plugins or _has_python_player(configuration)):
        return function(argument, np.zeros(1, np.int64))
    seen = observer or Observer()

    def blame(game_index: int, what: str) -> WorkFailed:
        if blames_rival:
            return rival_failure(configuration, what)
        return failure(configuration, game_index, what, seen.seat, seen.lost_seconds)

    return guarded(function, argument, time_limit, blame, fetch_data(configuration), seen)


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
            # With a fixed seed for hashes, a set of strings has one order on every worker.
            settings = {**os.environ, "PYTHONHASHSEED": "0"}
            self.process = start_child(__name__, *handles, pass_fds=handles, stdout=2, env=settings)
        self.connection = Connection(ours.detach())
        self._usage, self._counted = psutil.Process(self.process.pid), 0.0

    def call(
        self, function: Any, argument: Any, time_limit: float, blame: Blame, observer: Observer
    ) -> Any:
        self.words[[_GAME, _ASKED]] = _NOT_BEGUN, NOBODY
        longest = max(_LEAST_WAIT, _WAIT_PER_SECOND_OF_LIMIT * time_limit)
        # A program is given up on sooner, by the guard itself, which has more to say of it.
        limits = programs.TimeLimits(time_limit, 0.9 * longest)
        self.connection.send((function, argument, replace(observer, printed={}), limits))
        seen, waited, cpu_at_start, polled = None, 0.0, self._cpu_seconds(), Counter[int]()

        def stopped(what: str, seat: int, seconds: float) -> WorkFailed:
            observer.seat, observer.lost_seconds = None if seat == NOBODY else seat, seconds
            return blame(self._game, what)

        # Counting polls, not reading a clock, spares a game that a sleeping laptop held up.
        while not (outcome := self._wait(observer)):
            if outcome is None:
                what = f"ended its process with status {self.process.wait()}"
                raise stopped(what, int(self.words[_ASKED]), _SECONDS_TO_START)
            game, searched, is_compiling, seat = self.words.tolist()
            waited, cpu = waited + _POLL_EVERY, self._cpu_seconds()
            if is_compiling or seen != (game, searched):
                seen, waited, cpu_at_start, polled = (game, searched), 0.0, cpu, Counter()
            polled[seat] += 1
            [(slowest, _)] = polled.most_common(1)  # It need not be the one that is asked last.
            # Compiling, or asking about every position at once, is far more than one game's work.
            longer = {_NOT_BEGUN: _SETUP_SECONDS, WORKING_OUT: _GAMES_WORTH * time_limit}
            most_cpu = longer.get(game, time_limit)
            if cpu - cpu_at_start > most_cpu:
                what = f"did not return within the time_limit of {time_limit:g} s of CPU time"
                raise stopped(what, slowest, most_cpu + _SECONDS_TO_START)
            if waited > (wait := max(longest, most_cpu)):
                what = f"slept or was blocked, and did not return in {wait:g} s"
                raise stopped(what, slowest, wait + _SECONDS_TO_START)
        earlier, self._counted = self._counted, self._cpu_seconds() + self._programs_cpu_seconds()
        add_cpu_time(max(0, self._counted - earlier))
        return outcome[0]

    def _wait(self, observer: Observer) -> list[Any] | None:
        """Notes what is printed for one poll. Gives any outcome, or None if it has ended."""
        end = time.monotonic() + _POLL_EVERY
        while (left := end - time.monotonic()) > 0 and self.connection.poll(left):
            try:
                sent = self.connection.recv()
            except (EOFError, ConnectionError):
                return None
            if isinstance(sent, Printed):
                observer.add(sent.entrant, sent.text)
            elif isinstance(sent, Errand):
                self.connection.send(sent.run())
            else:
                return [sent]
        return []

    def _programs_cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            living = (each.cpu_times() for each in self._usage.children(recursive=True))
            return float(sum(self._usage.cpu_times()[2:4]) + sum(sum(t[:4]) for t in living))
        return 0.0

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
    send_errands_to(connection)
    watch, printing, asked.word = FileWatch(), Printing(words, connection.send), words[_ASKED:]
    while True:
        if not connection.poll(_RUN_IS_OVER):
            programs.running.end_all()
        try:
            function, argument, observer, programs.running.limits = connection.recv()
        except EOFError:
            return
        try:
            with printing.observed_by(observer):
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
