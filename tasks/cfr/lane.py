"""A lane: one line of iterations, as it travels between workers and rests in a checkpoint."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Packed: TypeAlias = tuple[bytes, ...]
"""A table of the solver, compressed piece by piece. Only workers open it."""

_PIECE = 2**20
_FIELDS = ("policy", "regrets", "strategy", "average")


class Check(NamedTuple):
    iteration: int
    nash_conv: float
    total_gain: float | None
    seconds: float


@dataclass(frozen=True)
class Lane:
    """One line of iterations.

    Apart from the seconds, a pure function of the configuration, `number` and `iterations`.
    """

    number: int
    iterations: int = 0
    seconds: float = 0.0
    """CPU time spent iterating and checking."""
    trail: tuple[Check, ...] = ()
    """At each recorded iteration, how good the lane's answer then was."""
    answer: Check | None = None
    """The check at which `policy` was found."""
    policy: Packed = ()
    regrets: Packed = ()
    strategy: Packed = ()
    average: Packed = ()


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


def as_checkpoint(lanes: Sequence[Lane]) -> dict[str, pa.Table]:
    facts = [
        json.dumps([lane.number, lane.iterations, lane.seconds, lane.trail, lane.answer])
        for lane in lanes
    ]
    pieces = [
        pa.table({"lane": [lane.number], "field": [field], "data": [data]})
        for lane in lanes
        for field in _FIELDS
        for data in getattr(lane, field)
    ]
    return {"lanes": pa.table({"facts": facts}), "pieces": pa.concat_tables(pieces)}


def from_checkpoint(tables: Mapping[str, pa.Table]) -> list[Lane]:
    pieces: dict[tuple[int, str], Packed] = {}
    for row in tables["pieces"].to_pylist():
        place = row["lane"], row["field"]
        pieces[place] = (*pieces.get(place, ()), row["data"])
    lanes = []
    for facts in tables["lanes"]["facts"].to_pylist():
        number, iterations, seconds, trail, answer = json.loads(facts)
        packed = {field: pieces[number, field] for field in _FIELDS}
        checks = tuple(Check(*check) for check in trail)
        lanes.append(Lane(number, iterations, seconds, checks, Check(*answer), **packed))
    return lanes
