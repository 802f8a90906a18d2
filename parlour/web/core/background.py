"""Does long work in threads, so that a page can show its progress and others are still served."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from functools import cache
from typing import Any, Generic, TypeVar

from parlour.base import BadInput, on_compiling

Result = TypeVar("Result")
Progress = Callable[[int, int], None]
"""Takes how many steps are done, and of how many."""

MOST_AT_ONCE = 8
_MOST_KEPT = 64
_in_this_thread = threading.local()


class Work(Generic[Result]):
    """One piece of long work, which starts at once."""

    def __init__(self, title: str, function: Callable[[Progress], Result]) -> None:
        self.title, self.done, self.total, self.has_compiled = title, 0, 0, False
        self._started = time.monotonic()
        self._future: Future[Result] = Future()
        threading.Thread(target=self._run, args=[function], daemon=True).start()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self._future], seconds).done)

    def result(self) -> Result:
        """Waits for the work, and returns what it returned or raises what it raised."""
        return self._future.result()

    def _run(self, function: Callable[[Progress], Result]) -> None:
        _in_this_thread.work = self
        try:
            self._future.set_result(function(self._note_progress))
        except BaseException as error:
            self._future.set_exception(error)

    def _note_progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total


class Background:
    """The work that is going on or lately ended, by key."""

    def __init__(self) -> None:
        self._works: dict[Hashable, Work[Any]] = {}
        self._lock = threading.Lock()

    def start(
        self, key: Hashable, title: str, function: Callable[[Progress], Result]
    ) -> Work[Result]:
        """Starts the work, unless there is some under this key already. Returns it either way."""
        with self._lock:
            _listen_for_compiling()
            if key not in self._works:
                ended = [each for each, work in self._works.items() if work.ends_within(0)]
                if len(self._works) - len(ended) >= MOST_AT_ONCE:
                    raise BadInput(
                        f"{MOST_AT_ONCE} long tasks are running, which is the limit. "
                        "Try again when one has ended."
                    )
                for each in ended[:-_MOST_KEPT]:
                    del self._works[each]
            work = self._works.pop(key, None) or Work(title, function)
            self._works[key] = work
            return work

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._works.pop(key, None)


@cache
def _listen_for_compiling() -> None:
    on_compiling(_note_compiling)


def _note_compiling() -> None:
    if work := getattr(_in_this_thread, "work", None):
        work.has_compiled = True
