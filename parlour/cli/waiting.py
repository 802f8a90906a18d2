"""Tells a person at a terminal what advice and reviews are keeping them waiting for."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from parlour.base import on_compiling, tell

if TYPE_CHECKING:
    from parlour.advice import OnProgress

_SECONDS_BETWEEN_LINES = 20


@cache
def tell_of_compiling() -> None:
    """Has a terminal be told, once, if code has to be compiled from now on."""
    if sys.stderr.isatty():
        on_compiling(_tell_once)


@cache
def _tell_once() -> None:
    tell("Compiling for this machine. That is done once, and can take a minute.")


@contextmanager
def review_progress() -> Iterator["OnProgress"]:
    """Shows the moves that are judged: as a bar in a terminal, and elsewhere as a rare line."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    tell_of_compiling()
    columns, said = ("Judging moves", BarColumn(), MofNCompleteColumn()), time.monotonic()
    quiet = {"transient": True, "auto_refresh": False, "redirect_stdout": False}
    bar = Progress(*columns, console=Console(stderr=True), **quiet)  # type: ignore[arg-type]
    task = bar.add_task("")

    def show(done: int, total: int) -> None:
        nonlocal said
        if sys.stderr.isatty():
            bar.update(task, completed=done, total=total)
            bar.start()
            bar.refresh()
        elif done < total and time.monotonic() - said > _SECONDS_BETWEEN_LINES:
            tell(f"Judged {done:,} of {total:,} moves.")
            said = time.monotonic()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
