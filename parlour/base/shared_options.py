"""Lets several functions take the same options, which are declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

Own = ParamSpec("Own")
Options = TypeVar("Options")
Result = TypeVar("Result")


def taking(
    read: Callable[..., Options], function: Callable[Concatenate[Options, Own], Result]
) -> Callable[Own, Result]:
    """Gives a function that takes the parameters of `read` in place of `function`'s first one.

    `function` gets what `read` makes of them. Typer, pydantic and `help` see the new signature.
    """
    shared = inspect.signature(read, eval_str=True).parameters
    signature = inspect.signature(function, eval_str=True)
    parameters = [*signature.parameters.values()][1:]
    parameters += [each.replace(kind=each.KEYWORD_ONLY) for each in shared.values()]

    @wraps(function)
    def call(*given: Any, **named: Any) -> Result:
        options = read(**{name: named.pop(name) for name in shared if name in named})
        return function(options, *given, **named)

    parameters.sort(key=lambda each: each.kind)
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    return call
