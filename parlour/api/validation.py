"""Has pydantic check a function's arguments against its annotations."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from pydantic import ConfigDict, ValidationError, validate_call

from parlour.base import BadInput, quoted

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_CONFIG = ConfigDict(strict=True, arbitrary_types_allowed=True, defer_build=True)


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A wrong type raises `BadInput`. `SkipValidation` marks what has checks of its own."""
    validating, signature = validate_call(config=_CONFIG)(function), inspect.signature(function)

    @functools.wraps(function)
    def call(*given: Arguments.args, **named: Arguments.kwargs) -> Result:
        signature.bind(*given, **named)  # A missing argument is a `TypeError`, as anywhere.
        try:
            return validating(*given, **named)
        except ValidationError as errors:
            if errors.title != function.__qualname__:
                raise
            error = errors.errors()[0]
        place, value = error["loc"][0], error["input"]
        name = list(signature.parameters)[place] if isinstance(place, int) else place
        raise BadInput(
            f"{name} cannot be the {type(value).__name__} {quoted(value)}. {error['msg']}."
        )

    return call
