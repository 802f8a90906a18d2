"""Lets a front learn when Numba begins to compile, so that it can explain the wait."""

from collections.abc import Callable
from functools import partial
from typing import Any


def on_compiling(notice: Callable[[], object]) -> Callable[[], None]:
    """Has a function called as each compilation begins, in its thread. Gives what ends that."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            notice()

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", listener := Listener())
    return partial(event.unregister, "numba:compile", listener)
