"""A search: paths from seeded starts, one after another, and the policies found along them."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from parlour.games.contract import LogitPolicy
from parlour.tasks.solving.logit.path import Path


class Found(NamedTuple):
    """A policy that has been judged, and is the best of its path so far."""

    iteration: int
    path: int
    nash_conv: float
    player_values: list[float]
    seconds: float
    hand_chances: list[list[float]]
    temperature: float

    @property
    def policy(self) -> LogitPolicy:
        return LogitPolicy(np.array(self.hand_chances), self.temperature)


@dataclass(frozen=True)
class LogitSearch:
    """Apart from the seconds, a pure function of the configuration, `number` and `iterations`."""

    number: int
    iterations: int = 0
    seconds: float = 0.0
    paths_ended: int = 0
    path: Path | None = None
    found: tuple[Found, ...] = ()

    def found_by(self, iteration: int) -> list[Found]:
        """The best of each path, as it was after that iteration."""
        return list(
            {each.path: each for each in self.found if each.iteration <= iteration}.values()
        )

    def first_to_meet(self, target: float) -> float:
        """The iteration at which it met a target, or infinity."""
        met = (each.iteration for each in self.found if target and each.nash_conv <= target)
        return next(met, math.inf)


def searches_as_checkpoint(searches: Sequence[LogitSearch]) -> dict[str, pa.Table]:
    facts = [
        json.dumps(
            vars(search) | {"path": search.path and asdict(search.path)}, default=np.ndarray.tolist
        )
        for search in searches
    ]
    no_pieces = pa.schema({"lane": pa.int64(), "field": pa.string(), "data": pa.binary()})
    return {"lanes": pa.table({"facts": facts}), "pieces": no_pieces.empty_table()}


def searches_in_checkpoint(tables: Mapping[str, pa.Table]) -> list[LogitSearch]:
    return [_search_of(json.loads(facts)) for facts in tables["lanes"]["facts"].to_pylist()]


def _search_of(facts: dict[str, Any]) -> LogitSearch:
    if path := facts["path"]:
        arrays = {name: np.array(path[name]) for name in ("point", "tangent")}
        slopes = np.array(path["slopes"]).reshape(-1, len(path["point"]))
        facts["path"] = Path(**path | arrays | {"slopes": slopes})
    facts["found"] = tuple(Found(*each) for each in facts["found"])
    return LogitSearch(**facts)
