"""A search: one line of iterations, as it travels between workers and rests in a checkpoint."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from parlour.tasks.solving.contract import Check, Packed

_FIELDS = ("policy", "regrets", "strategy", "average")


@dataclass(frozen=True)
class Search:
    """One line of iterations.

    Apart from the seconds, a pure function of the configuration, `number` and `iterations`.
    """

    number: int
    iterations: int = 0
    seconds: float = 0.0
    """CPU time spent iterating and checking."""
    trail: tuple[Check, ...] = ()
    """At each recorded iteration, how good the search's answer then was."""
    answer: Check | None = None
    """The check at which `policy` was found."""
    policy: Packed = ()
    regrets: Packed = ()
    strategy: Packed = ()
    average: Packed = ()


def as_checkpoint(searches: Sequence[Search]) -> dict[str, pa.Table]:
    facts = [
        json.dumps([search.number, search.iterations, search.seconds, search.trail, search.answer])
        for search in searches
    ]
    pieces = [
        pa.table({"lane": [search.number], "field": [field], "data": [data]})
        for search in searches
        for field in _FIELDS
        for data in getattr(search, field)
    ]
    return {"lanes": pa.table({"facts": facts}), "pieces": pa.concat_tables(pieces)}


def from_checkpoint(tables: Mapping[str, pa.Table]) -> list[Search]:
    pieces: dict[tuple[int, str], Packed] = {}
    for row in tables["pieces"].to_pylist():
        place = row["lane"], row["field"]
        pieces[place] = (*pieces.get(place, ()), row["data"])
    searches = []
    for facts in tables["lanes"]["facts"].to_pylist():
        number, iterations, seconds, trail, answer = json.loads(facts)
        packed = {field: pieces[number, field] for field in _FIELDS}
        checks = tuple(Check(*check) for check in trail)
        searches.append(Search(number, iterations, seconds, checks, Check(*answer), **packed))
    return searches
