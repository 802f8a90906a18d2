"""How an engine asks a strategy something, in compiled code and in plain Python alike.

An engine is compiled once, and reaches each seat's compiled rules through their address. Given
Python callables in place of addresses, the same engine runs interpreted: that is how a person
takes a seat, how a game is replayed, and how a plug-in runs that Numba cannot compile.
"""

import typing
from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import as_numba_type

from parlour.games.compiler.kernels import native

View = TypeVar("View")
Answer = TypeVar("Answer")

Answers: TypeAlias = Sequence[Callable[[View], Answer]]
"""Each seat's way of answering one question. An engine only passes it to that question's `ask`."""

PASS = -1
"""The answer by which a rule leaves the question to the next rule."""

ADDRESSES = np.dtype([("code", np.int64), ("parameters", np.int64)], align=True)
"""The compiled form of `Answers`: where each seat's function and its parameters are."""


class Question(Generic[View, Answer]):
    """Something that an engine asks a seat, such as "which card?".

    `view` is a NamedTuple of numbers, tuples and one-dimensional arrays, which rules get read-only.
    A strategy answers with a list of rules: under `combine="first"` the first answer that is not
    `PASS` counts, and under `"union"` the bits of all answers are joined.
    """

    def __init__(
        self,
        name: str,
        view: type[View],
        answer: type[Answer],
        *,
        combine: Literal["first", "union"] = "first",
    ) -> None:
        self.name = name
        self.view = view
        self.answer = answer
        self.combine = combine
        self.signature = _numba_type(answer)(_numba_type(view), types.int64)
        self.ask: Callable[[Answers[View, Answer], int, View], Answer] = _asker(self.signature)
        """`ask(answers, seat, view)`. Compiled code needs it under a global name of its own."""


def _numba_type(annotation: Any) -> Any:
    annotation = getattr(annotation, "__supertype__", annotation)
    if hasattr(annotation, "_fields"):
        hints = typing.get_type_hints(annotation, localns={"NDArray": np.typing.NDArray, "np": np})
        return types.BaseTuple.from_types([_numba_type(h) for h in hints.values()], annotation)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is tuple:
        return types.Tuple([_numba_type(argument) for argument in arguments])
    if origin in (np.ndarray, np.typing.NDArray):
        scalar = (typing.get_args(arguments[-1]) or arguments)[-1]
        return types.Array(numba.from_dtype(np.dtype(scalar)), 1, "C", readonly=True)
    return as_numba_type(annotation)


def _asker(signature: Any) -> Callable[..., Any]:
    def ask(answers: Answers[View, Answer], seat: int, view: View) -> Answer:
        return answers[seat](view)

    addresses = types.Array(numba.from_dtype(ADDRESSES), 1, "C")
    returns, takes = signature.return_type, signature.args

    @native(ask, returns, addresses, types.int64, takes[0])
    def _call(context: Any, builder: Any, answers: Any, seat: Any, view: Any) -> Any:
        data = context.make_array(addresses)(context, builder, answers).data
        entries = builder.bitcast(data, ir.LiteralStructType([seat.type] * 2).as_pointer())
        code, parameters = cgutils.unpack_tuple(builder, builder.load(builder.gep(entries, [seat])))
        convention = context.call_conv
        function = builder.inttoptr(code, convention.get_function_type(returns, takes).as_pointer())
        status, answer = convention.call_function(
            builder, function, returns, takes, (view, parameters)
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return answer

    return ask
