"""Keeps a command from writing over a file that it reads.

It watches what Python opens, so it knows the inputs without being given a list of them: a sweep, a
record, a plug-in, and whatever the plug-in imports or loads.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from parlour.base.errors import BadInput
from parlour.base.paths import Location

_was_read: dict[Path, bool] = {}
"""For each file that is about to be written over."""
_is_reading_input = ContextVar("is_reading_input", default=True)


@contextmanager
def never_an_input(output: Path | None) -> Iterator[None]:
    """Raises `BadInput` from any attempt, meanwhile, to read that file under any name."""
    if output is None or not os.path.isfile(output):  # noqa: PTH113  It never raises.
        yield
        return
    _start_listening()
    _was_read[file := output.absolute()] = False
    try:
        yield
    finally:
        del _was_read[file]


@contextmanager
def not_as_input() -> Iterator[None]:
    """Lets this thread read the output meanwhile, as it only looks whether a file has changed."""
    token = _is_reading_input.set(False)
    try:
        yield
    finally:
        _is_reading_input.reset(token)


def is_output_at_risk() -> bool:
    """Whether a file is about to be written over, so that what C code reads has to be found out."""
    return bool(_was_read)


def check_input(file: Location | bytes) -> None:
    """Refuses to go on if a file that is being read is the output."""
    for output in _outputs_at(file):
        _was_read[output] = True
        raise BadInput(
            f"cannot write to {output}: it is an input of this command. Choose another file."
        )


def _outputs_at(file: Location | bytes) -> Iterator[Path]:
    for output in list(_was_read):
        with suppress(OSError, ValueError):
            if os.path.samefile(file, output):  # noqa: PTH121  The name may be bytes.
                yield output


@cache
def _start_listening() -> None:
    sys.addaudithook(_listen)


def _listen(event: str, details: tuple[Any, ...]) -> None:
    if event != "open" or not _was_read:
        return
    if isinstance(file := details[0], int) or not _is_reading_input.get():
        return
    # A plug-in may have caught the refusal to read, so the write is refused as well.
    if not details[2] & os.O_WRONLY or any(map(_was_read.get, _outputs_at(file))):
        check_input(file)
