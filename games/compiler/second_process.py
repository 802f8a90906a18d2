"""Compiles on a second core, as Numba compiles only one thing at a time in a process."""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from subprocess import DEVNULL
from threading import get_ident
from typing import Any

import numpy as np

from parlour.base import collect_less_often, end_child, end_with_parent, on_compiling, start_child
from parlour.games.compiler.questions import ADDRESSES, Question
from parlour.games.compiler.seats import Seats


@contextmanager
def compiling_ahead(call: Callable[[], object], *, in_any_thread: bool = False) -> Iterator[None]:
    """If the code inside has to compile, makes a call in another process meanwhile.

    The call is for what it leaves in the cache. Should it fail, that is compiled when it is needed.
    """

    @cache
    def start() -> None:
        with suppress(OSError), tempfile.TemporaryFile() as file:
            pickle.dump(call, file, protocol=5)  # This one keeps arrays read-only.
            file.seek(0)
            files = {"pass_fds": [file.fileno()], "stdout": DEVNULL, "stderr": DEVNULL}
            stack.callback(end_child, start_child(__name__, file.fileno(), **files))

    def notice() -> None:
        if in_any_thread or get_ident() == thread:
            start()

    thread = get_ident()
    with ExitStack() as stack:
        stack.callback(on_compiling(notice))
        yield


class EmptySeats(Seats):
    """Seats for that process, whose table compiles its engine and none of their strategies."""

    def answers(self, question: Question[Any, Any]) -> Any:
        return np.zeros(len(self.players), ADDRESSES)

    def engine(self, kernel: Any) -> Any:
        """Gives what ends the process once the engine is compiled, as nobody could answer it."""

        def compile_for(*values: Any) -> None:
            kernel.compile(tuple(map(kernel.typeof_pyval, values)))
            sys.exit()

        return compile_for


if __name__ == "__main__":
    end_with_parent()
    collect_less_often()
    with os.fdopen(int(sys.argv[1]), "rb") as sent:
        pickle.load(sent)()
