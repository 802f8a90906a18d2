"""The arrays that all solvers use, and how they are packed to travel and be stored."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Packed: TypeAlias = tuple[bytes, ...]
"""A table of a solver, compressed piece by piece. Only workers open it."""

_PIECE = 2**20


def pack(table: NDArray[Any]) -> Packed:
    codec = pa.Codec("zstd", compression_level=1)
    pieces = (table[start : start + _PIECE] for start in range(0, len(table), _PIECE))
    return tuple(codec.compress(piece.view(np.uint8).data, asbytes=True) for piece in pieces)


def unpack(packed: Iterable[bytes], cells: int, kind: Any = np.float64) -> NDArray[Any]:
    table = np.empty(cells, kind)
    for start, data in zip(range(0, cells, _PIECE), packed, strict=True):
        piece = table[start : start + _PIECE]
        piece[:] = np.frombuffer(pa.decompress(data, piece.nbytes, "zstd"), kind)
    return table
