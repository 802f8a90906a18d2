"""Parses a plug-in's source, safely among threads."""

import ast
from contextlib import suppress

_TRIES = 5


def parsed(source: str, filename: str = "<unknown>") -> ast.Module:
    """Before Python 3.11.8, a parse raises `SystemError` if another begins in the middle of it.

    A finalizer can begin one, and so can Numba or a traceback in another thread.
    """
    for _ in range(_TRIES - 1):
        with suppress(SystemError):
            return ast.parse(source, filename)
    return ast.parse(source, filename)
