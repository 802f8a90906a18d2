"""A training as far as it has come, and the tables in which that is stored."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

TRAININGS = "trainings"
"""The kind of bundle."""


class CurvePoint(NamedTuple):
    """The average policy's strength after some games. One that was not tested has none."""

    games: int
    decisions: int
    seconds: float
    test_games: int = 0
    win_pct: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None


_CURVE = pa.schema(
    {"config_id": pa.string()}
    | dict.fromkeys(CurvePoint._fields, pa.float64())
    | dict.fromkeys(("games", "decisions", "test_games"), pa.int64())
)


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Apart from the seconds, a pure function of the configuration and `games`."""

    games: int = 0
    decisions: int = 0
    seconds: float = 0.0
    arrays: Mapping[str, NDArray[Any]]
    """`average`, which is the policy to play, and the two nets with Adam's means."""
    curve: tuple[CurvePoint, ...] = ()
    """The milestones that it has passed, and then any later point at which it was tested."""

    @property
    def is_tested(self) -> bool:
        return bool(self.curve) and self.curve[-1].games == self.games


def as_tables(
    progress: Progress, config_id: str, opponent: str, players: int
) -> dict[str, pa.Table]:
    """Gives a training's tables. Its tests were against this opponent, at a table of so many."""
    untested = CurvePoint(progress.games, progress.decisions, progress.seconds)
    points = progress.curve if progress.is_tested else (*progress.curve, untested)
    data = {name: array.astype("<f4").tobytes() for name, array in progress.arrays.items()}
    version = f"{config_id}:{progress.games}:{hashlib.sha256(data['average']).hexdigest()[:8]}"
    summary = {"games": progress.games, "decisions": progress.decisions, "weights": version}
    summary |= {"test_opponent": opponent, "test_players": players}
    curve = [{"config_id": config_id, **point._asdict()} for point in points]
    return {
        "summary": pa.Table.from_pylist([{"config_id": config_id, **summary}]),
        "curve": pa.Table.from_pylist(curve, _CURVE),
        "arrays": pa.table({"name": list(data), "data": list(data.values())}),
    }


def progress_in(tables: Mapping[str, pa.Table]) -> Progress:
    rows = tables["curve"].select(CurvePoint._fields).to_pylist()
    points, listed = [CurvePoint(**row) for row in rows], tables["arrays"].to_pylist()
    arrays = {row["name"]: np.frombuffer(row["data"], "<f4") for row in listed}
    games, decisions, seconds = points[-1][:3]
    curve = tuple(point for point in points if point.test_games)
    return Progress(games=games, decisions=decisions, seconds=seconds, arrays=arrays, curve=curve)


def weights_in(tables: Mapping[str, pa.Table]) -> bytes:
    """Those to play."""
    return progress_in(tables).arrays["average"].tobytes()
