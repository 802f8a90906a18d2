"""Turns an argument of the wrong type into `BadInput`, before anything is done with it."""

import functools
import inspect
from collections.abc import Callable, Mapping
from os import PathLike
from typing import ParamSpec, TypeVar

from parlour.base import BadInput, quoted

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_TEXT, _PATH = ((str,), "text"), ((str, PathLike, type(None)), "a path")
_EXPECTED: Mapping[str, tuple[tuple[type, ...], str]] = {
    "game": _TEXT,
    "query": _TEXT,
    "config_id": _TEXT,
    "workspace": _PATH,
    "output": _PATH,
    "sweep": ((str, PathLike, Mapping), "a file, a built-in sweep's name or a dict"),
    "trust": ((bool,), "True or False"),
}
"""By the argument's name. All others are read as a sweep's values are, with errors of their own."""


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*given: Arguments.args, **named: Arguments.kwargs) -> Result:
        for name, value in signature.bind(*given, **named).arguments.items():
            types, wanted = _EXPECTED.get(name, ((object,), ""))
            if not isinstance(value, types):
                raise BadInput(
                    f"{name} must be {wanted}, got the {type(value).__name__} {quoted(value)}."
                )
        return function(*given, **named)

    return call
