"""A sheet: a table whose values are worded, for the terminal, the report or a Prefect artifact."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress
from typing import Any


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]
    """For each column."""
    note: str = ""
    """What stands under it."""
    rest: str = ""
    """If it is a matrix, of which a narrow screen shows the first columns: where the rest are."""

    def without_empty_columns(self) -> "Sheet":
        is_filled = list(map(any, zip(*self.rows, strict=True)))
        return replace(
            self,
            columns=list(compress(self.columns, is_filled)),
            rows=[list(compress(row, is_filled)) for row in self.rows],
            numeric=list(compress(self.numeric, is_filled)),
        )


def sheet_of(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[Any]], places: int | None = None
) -> Sheet:
    """Words each value, and folds a figure and its interval into one column: `17.9 ±0.2`.

    With `places`, every other real number has so many decimals, and a percentage two.
    """
    values = {name: [row[index] for row in rows] for index, name in enumerate(columns)}
    ends = {f"{name}_ci_{end}" for name in columns for end in ("low", "high")}
    names = [name for name in columns if name not in ends]
    cells = [
        _with_intervals(values[name], values[f"{name}_ci_low"], values[f"{name}_ci_high"])
        if f"{name}_ci_low" in values
        else [_worded(name, value, places) for value in values[name]]
        for name in names
    ]
    return Sheet(
        title=title,
        columns=list(map(heading_of, names)),
        rows=list(zip(*cells, strict=True)),
        numeric=[any(map(is_number, values[name])) for name in names],
    )


def heading_of(column: str) -> str:
    """The one name by which people read a column: `perfect %` for `perfect_pct`."""
    return column.replace("_pct", " %").replace("_", " ")


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def decimals_for(margin: float) -> int:
    """The decimal places that show a margin's first digit, and at least one."""
    return min(6, max(1, -math.floor(math.log10(margin)))) if margin > 0 else 1


def with_margin(value: float, margin: float, fewest_places: int = 1) -> str:
    """`17.9 ±0.2`. A margin with no end is left out, as is one of 0 from games that all agree."""
    is_known = bool(0 < margin < math.inf)
    places = max(fewest_places, decimals_for(margin) if is_known else 1)
    return f"{value:.{places}f}" + f" ±{max(margin, 10**-places):.{places}f}" * is_known


def _with_intervals(values: Sequence[Any], lows: Sequence[Any], highs: Sequence[Any]) -> list[str]:
    margins = [
        None if value is None or low is None else max(value - low, high - value)
        for value, low, high in zip(values, lows, highs, strict=True)
    ]
    known = sorted(margin for margin in margins if margin)
    usual = decimals_for(known[len(known) // 2]) if known else 1

    def worded(value: Any, margin: Any) -> str:
        if margin:
            return with_margin(value, margin, usual)
        return "" if value is None else f"{value:.{usual}f}"

    return list(map(worded, values, margins))


def _worded(column: str, value: object, places: int | None = None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        if places is not None:
            places = 2 if column.endswith("_pct") else places
            return f"{round(value, places) + 0.0:.{places}f}"
        if column.endswith("_pct"):
            return f"{value:.1f}" if value >= 10 or value == 0 else f"{value:.2f}"
        return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    if isinstance(value, list):
        return " ".join(_worded(column, item) for item in value)
    return "" if value is None else str(value)
