"""A query's rows as CSV, JSON, Markdown or a table, in which text stays text."""

import csv
import json
import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from parlour.base import Sheet, is_number, plain, print_sheet, tell
from parlour.warehouse import Connection

_MOST_TABLE_ROWS = 1000


class _Rows:
    """A query's result, which is fetched as it is read."""

    def __init__(self, connection: Connection, query: str) -> None:
        self._cursor = connection.execute(query)
        self.columns = [column[0] for column in self._cursor.description or ()]
        self.types = [str(column[1]) for column in self._cursor.description or ()]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        while batch := self._cursor.fetchmany(2048):
            yield from batch


def export(connection: Connection, query: str, *, form: str, file: Path) -> None:
    if form == "parquet":
        connection.sql(query).write_parquet(str(file))
        return
    writers = {"table": _table, "csv": _csv, "json": _json, "markdown": _markdown}
    with file.open("w", encoding="utf-8", newline="") as stream:
        writers[form](_Rows(connection, query), stream)


def _table(rows: _Rows, stream: TextIO) -> None:
    found = list(islice(rows, _MOST_TABLE_ROWS + 1))
    cells = [
        [f"{value:.10g}" if isinstance(value, float) else _text(value) for value in row]
        for row in found[:_MOST_TABLE_ROWS]
    ]
    numeric = [any(is_number(row[n]) for row in found) for n in range(len(rows.columns))]
    print_sheet(Sheet("", rows.columns, cells, numeric), most_rows=len(cells), file=stream)
    if len(found) > len(cells):
        tell(f"Only the first {len(cells):,} rows are shown. The other formats give them all.")


def _csv(rows: _Rows, stream: TextIO) -> None:
    def cell(value: object) -> str:
        """Words a value, behind an apostrophe if a spreadsheet would run it as a formula."""
        risky = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
        return f"'{value}" if risky else _text(value)

    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(cell, rows.columns))
    writer.writerows(map(cell, row) for row in rows)


def _json(rows: _Rows, stream: TextIO) -> None:
    nested = [kind == "JSON" for kind in rows.types]
    names = _distinct(rows.columns)
    stream.write("[")
    for number, row in enumerate(rows):
        values = (
            json.loads(v) if v and is_json else v for v, is_json in zip(row, nested, strict=True)
        )
        record = dict(zip(names, map(_jsonable, values), strict=True))
        stream.write(f"{',' if number else ''}\n  {json.dumps(record)}")
    stream.write("\n]\n")


def _markdown(rows: _Rows, stream: TextIO) -> None:
    def line(values: Sequence[object]) -> str:
        # An underscore inside a word is no emphasis, and names are full of them.
        special = r"[\\`*\[\]<>|&~]|\b_|_\b"
        cells = (re.sub(special, r"\\\g<0>", plain(_text(value))) for value in values)
        return f"| {' | '.join(cells)} |".replace("\n", " ") + "\n"

    stream.write(line(rows.columns) + "|" + "---|" * len(rows.columns) + "\n")
    stream.writelines(map(line, rows))


def _text(value: object) -> str:
    if isinstance(value, bool | list | dict | tuple):
        return json.dumps(_jsonable(value), ensure_ascii=False)
    return "" if value is None else str(value)


def _jsonable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _distinct(names: Sequence[str]) -> list[str]:
    """Makes column names distinct. A query may name two columns alike, and an object cannot."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_1"
        distinct.append(name)
    return distinct
