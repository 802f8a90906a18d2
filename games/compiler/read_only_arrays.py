"""Lends the engine's arrays to a strategy, which can read them and reach nothing through them."""

from typing import Any

import numpy as np
from numba import float64, int64, types
from numpy.typing import NDArray

from parlour.games.compiler.kernels import native


def lend(array: NDArray[np.int64], start: int, length: int) -> NDArray[np.int64]:
    """A read-only part of an array: in Python a copy, and in compiled code the same memory."""
    return np.frombuffer(array[start : start + length].tobytes(), np.int64)


def lend_table(table: NDArray[np.float64]) -> NDArray[np.float64]:
    """A whole array that is read-only already."""
    return table.view()


_INTS = types.Array(int64, 1, "C", readonly=True)
_FLOATS = types.Array(float64, 1, "C", readonly=True)


def _unowned(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    # The engine's arrays outlive every view, so a loan needs no owner and no counted references.
    loan = context.make_array(kind)(context, builder, array)
    loan.meminfo = loan.meminfo.type(None)
    loan.parent = loan.parent.type(None)
    return loan


@native(lend, _INTS, _INTS, int64, int64)
def _lend(context: Any, builder: Any, array: Any, start: Any, length: Any) -> Any:
    loan = _unowned(context, builder, _INTS, array)
    loan.data = builder.gep(loan.data, [start])
    loan.nitems = length
    loan.shape = builder.insert_value(loan.shape, length, 0)
    return loan._getvalue()


@native(lend_table, _FLOATS, _FLOATS)
def _lend_table(context: Any, builder: Any, table: Any) -> Any:
    return _unowned(context, builder, _FLOATS, table)._getvalue()
