"""Runs a chart's query, and keeps as much of it as one figure can show."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from parlour.games.contract import Chart
from parlour.warehouse import Connection, named_rows

Row: TypeAlias = Mapping[str, Any]

MOST_SERIES = 8
_MOST_PANELS = 9
_MOST_DOWN, _MOST_ACROSS = 32, 64
"""Names on an axis."""
_MOST_INSCRIBED = 12
"""Columns of a heat map that has text in its cells."""
_MOST_POINTS = 300
"""In a line."""


@dataclass(frozen=True)
class Plot:
    chart: Chart
    panels: Mapping[str, Sequence[Row]]
    series: Sequence[str]
    left_out: Sequence[str]
    """Such as "8 of 40 series"."""


def plot_of(connection: Connection, chart: Chart) -> Plot | None:
    """None unless there is more to see than single points."""
    rows = named_rows(connection, chart.sql)
    rows = [row for row in rows if row["x"] is not None and row["y"] is not None]
    if chart.kind == "lines":
        across = {name: distinct(own, "x") for name, own in grouped(rows, "series").items()}
        rows = [row for row in rows if across[str(row.get("series", ""))][1:]]
    return plot_from(chart, rows) if rows[1:] else None


def plot_from(chart: Chart, rows: Sequence[Row]) -> Plot:
    limits = [("series", "series", MOST_SERIES), ("panel", "panels", _MOST_PANELS)]
    if chart.kind == "heat":
        most = _MOST_INSCRIBED if rows[0].get("text") else _MOST_ACROSS
        limits += [("y", "rows", _MOST_DOWN), ("x", "columns", most)]
    elif chart.kind == "dots":
        limits += [("y", "rows", _MOST_DOWN)]
    left_out = []
    for column, what, most in limits:
        found = distinct(rows, column)
        if len(found) > most:
            kept = set(found[:most])
            rows = [row for row in rows if row[column] in kept]
            left_out.append(f"{most} of {len(found):,} {what}")
    return Plot(chart, grouped(rows, "panel"), list(grouped(rows, "series")), left_out)


def distinct(rows: Sequence[Row], column: str) -> list[Any]:
    return list(dict.fromkeys(row.get(column) for row in rows))


def grouped(rows: Sequence[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[str(row.get(column, ""))].append(row)
    return groups


def numbers(rows: Sequence[Row], column: str) -> list[float]:
    return [math.nan if row.get(column) is None else float(row[column]) for row in rows]


def thinned(rows: Sequence[Row]) -> Sequence[Row]:
    """A line's points from left to right: evenly fewer if there are many, but with both ends."""
    rows = sorted(rows, key=lambda row: row["x"])
    return [*rows[: -1 : math.ceil(len(rows) / _MOST_POINTS)], rows[-1]]
