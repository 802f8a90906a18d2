"""Lets a front learn when Numba begins to compile, so that it can explain the wait."""

from collections.abc import Callable
from typing import Any


def on_compiling(notice: Callable[[], object]) -> None:
    """Has a function called from now on as each compilation begins, in the thread that compiles."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            notice()

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Listener())
