"""Counts the workers that join and leave during a run, and says so."""

import math
import time
from collections.abc import Callable, Mapping, Sequence

from parlour.base import counted

_SAY_EVERY = 30.0
_MOST_NAMED = 3


class Turnover:
    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._present: Mapping[str, str] | None = None
        self._joined: list[str] = []
        self._left: list[str] = []
        self._all_joined = self._all_left = 0
        self._said_at = -math.inf

    def update(self, names: Mapping[str, str]) -> None:
        """Takes the workers' names by address. Those in the first list were there already."""
        before, self._present = names if self._present is None else self._present, names
        self._joined += [name for address, name in names.items() if address not in before]
        self._left += [name for address, name in before.items() if address not in names]
        if time.monotonic() - self._said_at >= _SAY_EVERY:
            self._say_what_is_new()

    def sum_up(self) -> None:
        self._say_what_is_new()
        if self._all_joined or self._all_left:
            joined = counted(self._all_joined, "worker")
            self._note(f"During the run {joined} joined and {self._all_left:,} left.")

    def _say_what_is_new(self) -> None:
        changes = [(self._left, "left"), (self._joined, "joined")]
        if said := [_in_words(names, verb) for names, verb in changes if names]:
            self._note(f"{'; '.join(said)}. The cluster has {len(self._present or ()):,}.")
            self._all_joined += len(self._joined)
            self._all_left += len(self._left)
            self._joined, self._left, self._said_at = [], [], time.monotonic()


def _in_words(names: Sequence[str], verb: str) -> str:
    named = f": {', '.join(names)}" if len(names) <= _MOST_NAMED else ""
    return f"{counted(len(names), 'worker')} {verb}{named}"
