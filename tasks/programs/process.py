"""A program that is running, and the guards on each of its replies."""

import array
import atexit
import fcntl
import os
import re
import select
import signal
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

import psutil

from parlour.base import plain, quoted
from parlour.games.contract import IllegalMove

SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#!(.*)")
"""Matches a script's first line, and captures its interpreter."""
_GRACE = 0.3
"""The seconds for which it may go on once its input is closed."""
_KEEPER = ["/bin/sh", "-c", f"read line; sleep {_GRACE}; kill -s KILL 0"]
"""Leads the program's process group, and ends it when a pipe says that Parlour has gone."""
_LOOK_EVERY, _START_UP = 0.1, 1.0
_PROBE_AFTER, _LEAST_SILENCE = 0.5, 2.0
_MOST_REPLY, _MOST_ERROR_OUTPUT = 2**16, 2**24
"""In bytes, for one move."""
_SHOWN_REQUEST, _SHOWN_ERROR_OUTPUT = 1500, 600
_FLUSH = (
    "waits for more input, and has not replied. End each reply with a newline and flush the "
    "output, as by fflush(stdout) in C or print(move, flush=True) in Python"
)


class TimeLimits(NamedTuple):
    """The seconds that a program may take over one game."""

    cpu: float
    clock: float


class ProgramFault(IllegalMove):
    """A program has given no legal move, and has been ended."""

    seconds = 0.0
    """That this costs: to start it again, and any wait for a reply that never came."""


class ProgramProcess:
    """Asks a program for moves. A fault ends it, and raises `IllegalMove` with the details."""

    def __init__(
        self, command: Sequence[str], folder: Path, settings: Mapping[str, str], limits: TimeLimits
    ) -> None:
        self._keeper = subprocess.Popen(_KEEPER, stdin=subprocess.PIPE, process_group=0)
        # Both ends of its input are kept, to see how much of it has been read.
        self._unread, self._input = os.pipe()
        (self._output, output), (self._errors, errors) = os.pipe(), os.pipe()
        self.has_ended, self._lock, self._process = False, threading.RLock(), None
        try:
            self._process = subprocess.Popen(
                command,
                stdin=self._unread,
                stdout=output,
                stderr=errors,
                cwd=folder,
                env=settings,
                process_group=self._keeper.pid,
            )
        except OSError as error:
            self.end()
            name = Path(command[0]).name
            raise IllegalMove(f"could not be started: {name}: {error.strerror}") from None
        finally:
            os.close(output)
            os.close(errors)
        os.set_blocking(self._input, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._poll.register(self._errors, select.POLLIN)
        self._request, self._reply, self._last_errors, self._error_bytes = "", b"", b"", 0
        self._has_replied, self._seconds_to_start = False, 0.0
        self._family: list[psutil.Process] = []
        self.begin_game(limits)

    def begin_game(self, limits: TimeLimits) -> None:
        self._limits, self._waited, self._next_look = limits, 0.0, _LOOK_EVERY
        self._cpu_at_start: float | None = None

    def move(self, request: str, moves: Sequence[str]) -> str:
        with self._lock:
            try:
                reply = self._reply_to(request).decode(errors="replace").strip()
            except BaseException:  # Even after Ctrl-C, a late reply must not pass for the next.
                self.end(grace=0)
                raise
            if reply in moves:
                return reply
            if not (meant := [move for move in moves if move.strip() == reply]):
                self._fail(f"replied {quoted(reply)}, which is not one of its moves")
            return meant[0]

    def end(self, grace: float = _GRACE) -> None:
        """Closes its input, and after `grace` seconds kills it with all that it has started."""
        with self._lock:
            if self.has_ended:
                return
            self.has_ended = True
            os.close(self._input)
            if self._process:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(grace)
                self._process.kill()
                self._process.wait()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._keeper.pid, signal.SIGKILL)
            self._keeper.communicate()
            for handle in (self._unread, self._output, self._errors):
                os.close(handle)

    def disown(self) -> None:
        """Leaves it to the process that started it, of which this one is a fork."""
        if not self.has_ended and self._keeper.stdin:
            self.has_ended = True
            self._keeper.stdin.close()
            for handle in (self._input, self._unread, self._output, self._errors):
                os.close(handle)

    def _reply_to(self, request: str) -> bytes:
        if self._has_replied and self._read(0) and self._reply.partition(b"\n")[2]:
            self._refuse_more_lines()
        self._request, self._reply, self._error_bytes = request, b"", 0
        self._cpu_at_look, self._looks, self._idle_looks, self._has_probed = 0.0, 0, 0, False
        unsent = f"{request}\n".encode(errors="replace")
        while b"\n" not in self._reply:
            began = time.monotonic()
            if unsent:
                with suppress(BlockingIOError):
                    unsent = unsent[os.write(self._input, unsent) :]
            is_open = self._read(0.001 if unsent else _LOOK_EVERY)
            # A laptop may have slept, so one wait counts for little more than it was meant to.
            self._waited += min(time.monotonic() - began, 2 * _LOOK_EVERY)
            if not is_open and b"\n" not in self._reply:
                self._fail(self._ending() or "closed its output")
            if len(self._reply) > _MOST_REPLY or self._error_bytes > _MOST_ERROR_OUTPUT:
                self._fail("wrote a flood of output in place of a move")
            if self._waited >= self._next_look:
                self._look()
        if self._reply.partition(b"\n")[2]:
            self._refuse_more_lines()
        if not self._has_replied:
            self._has_replied, self._seconds_to_start = True, self._waited
            self.begin_game(self._limits)  # Starting is no part of a game.
        return self._reply

    def _read(self, seconds: float) -> bool:
        """Takes what it has written, or waits so long for it. Tells whether its output is open."""
        is_open = True
        for handle, _ in self._poll.poll(1000 * seconds):
            if not (written := os.read(handle, _MOST_REPLY + 1)):
                is_open &= handle != self._output
                if handle == self._errors:
                    self._poll.unregister(handle)
            elif handle == self._output:
                self._reply += written
            else:
                self._error_bytes += len(written)
                self._last_errors = (self._last_errors + written)[-_SHOWN_ERROR_OUTPUT:]
                sys.stderr.write(plain(written.decode(errors="replace")))
        return is_open

    def _look(self) -> None:
        """Fails a program that has ended, has used up its time, or will never reply."""
        self._next_look = self._waited + _LOOK_EVERY
        cpu, is_asleep = self._usage()
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        if cpu - self._cpu_at_start > self._limits.cpu + _START_UP * (not self._has_replied):
            limit = f"the time_limit of {self._limits.cpu:g} s of CPU time"
            self._fail(f"did not reply within {limit}", has_stalled=True)
        if self._waited > self._limits.clock:
            what = f"slept or was blocked, and did not reply in {self._limits.clock:g} s"
            self._fail(what, has_stalled=True)
        if b"\n" in self._reply:
            return
        if self._process and self._process.poll() is not None and not _bytes_in(self._output):
            self._fail(self._ending() or "")
        is_idle = is_asleep and cpu == self._cpu_at_look and not _bytes_in(self._unread)
        self._cpu_at_look, self._idle_looks = cpu, self._idle_looks + 1 if is_idle else 0
        silence = self._idle_looks * _LOOK_EVERY
        # JSON may begin with a space. A program that takes one has gone back to its input.
        if not self._has_probed and silence >= _PROBE_AFTER:
            self._has_probed = bool(os.write(self._input, b" "))
        elif self._has_probed and silence >= max(_LEAST_SILENCE, self._limits.cpu / 4):
            self._fail(_FLUSH, has_stalled=True)

    def _usage(self) -> tuple[float, bool]:
        """Gives the CPU seconds of it and all that it has started, and whether they all sleep."""
        assert self._process
        seconds, is_asleep, self._looks = 0.0, True, self._looks + 1
        # To find them takes a pass over the machine's processes, so that is done ever less often.
        if self._looks.bit_count() == 1:
            with suppress(psutil.Error):
                own = psutil.Process(self._process.pid)
                self._family = [own, *own.children(recursive=True)]
        for each in self._family:
            with suppress(psutil.Error):
                seconds += sum(each.cpu_times()[:4])
                is_asleep &= each.status() != psutil.STATUS_RUNNING
        return seconds, is_asleep

    def _ending(self) -> str | None:
        assert self._process
        with suppress(subprocess.TimeoutExpired):
            if (status := self._process.wait(1)) < 0:
                return f"was ended by signal {-status} ({signal.strsignal(-status)})"
            hint = ". It must answer line after line, until its input is closed" * (not status)
            return f"ended with status {status}{hint}"
        return None

    def _refuse_more_lines(self) -> NoReturn:
        is_flood = len(self._reply) > select.PIPE_BUF
        what = "a flood of output" if is_flood else "more than one line"
        self._fail(f"wrote {what} for one move. Only the move may go to standard output")

    def _fail(self, what: str, *, has_stalled: bool = False) -> NoReturn:
        reply = self._reply
        self._read(0)
        self.end(grace=0)
        request, half = self._request, _SHOWN_REQUEST // 2
        if len(request) > _SHOWN_REQUEST:
            request = f"{request[:half]} ... {request[-half:]}"
        errors = self._last_errors.decode(errors="replace").strip().splitlines()
        lines = [
            what,
            f"Request: {request}",
            f"Reply: {quoted(reply.decode(errors='replace').strip()) if reply else 'none'}",
            "Its error output ends:" if errors else "It wrote no error output.",
            *(f"  {line}" for line in errors),
        ]
        error = ProgramFault(plain("\n  ".join(lines)))
        is_wait_lost = has_stalled or not self._has_replied
        error.seconds = self._seconds_to_start + self._waited * is_wait_lost
        raise error


def _bytes_in(pipe: int) -> int:
    fcntl.ioctl(pipe, termios.FIONREAD, count := array.array("i", [0]))
    return count[0]


_MOST_KEPT = 16
"""Of the processes from other tables, which may get another turn on this worker."""


class _Running:
    """This process's programs. Each seat of each table has its own, so none sees two hands."""

    def __init__(self) -> None:
        self.table, self.limits = "", TimeLimits(20.0, 60.0)
        self._processes: dict[tuple[object, ...], ProgramProcess] = {}
        self._lock = threading.Lock()
        atexit.register(self.end_all)
        os.register_at_fork(after_in_child=self._disown_all)

    def process(
        self, key: tuple[object, ...], start: Callable[[], ProgramProcess]
    ) -> ProgramProcess:
        with self._lock:
            known = self._processes.pop(key := (self.table, *key), None)
            others = [each for each in self._processes if each[0] != self.table or not self.table]
            for oldest in others[:-_MOST_KEPT]:
                self._processes.pop(oldest).end()
            self._processes[key] = known if known and not known.has_ended else start()
            return self._processes[key]

    def end_all(self) -> None:
        with self._lock:
            while self._processes:
                self._processes.popitem()[1].end()

    def _disown_all(self) -> None:
        """Has a fork start programs of its own, or it would read replies meant for its parent."""
        self._lock = threading.Lock()
        while self._processes:
            self._processes.popitem()[1].disown()


running = _Running()
