"""Writes a query's rows as CSV, TSV, JSON, Markdown or a table, in which text stays text."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from parlour.base import Sheet, is_number, plain, print_sheet, tell
from parlour.tables.rows import Rows, as_text, jsonable
from parlour.warehouse import Connection

_MOST_TABLE_ROWS = 1000


def export(connection: Connection, query: str, *, form: str, file: Path) -> None:
    """Runs a query, and writes its rows to a file in one of the formats. Text is UTF-8."""
    if form == "parquet":
        connection.sql(query).write_parquet(str(file))
    elif form == "xlsx":
        from parlour.tables.spreadsheet import write_spreadsheet

        write_spreadsheet(Rows(connection, query), file)
    else:
        writers: dict[str, Callable[[Rows, TextIO], None]] = {
            "table": _table,
            "csv": partial(_separated, delimiter=","),
            "tsv": partial(_separated, delimiter="\t"),
            "json": _json,
            "markdown": _markdown,
        }
        with file.open("w", encoding="utf-8", newline="") as stream:
            writers[form](Rows(connection, query), stream)


def first_rows(connection: Connection, query: str) -> tuple[Sheet, bool]:
    """Runs a query, and returns as many rows as a table shows, and whether there are more."""
    return _first_rows(Rows(connection, query))


def _first_rows(rows: Rows) -> tuple[Sheet, bool]:
    found = list(islice(rows, _MOST_TABLE_ROWS + 1))
    cells = [
        [f"{value:.10g}" if isinstance(value, float) else as_text(value) for value in row]
        for row in found[:_MOST_TABLE_ROWS]
    ]
    numeric = [any(is_number(row[n]) for row in found) for n in range(len(rows.columns))]
    return Sheet("", rows.columns, cells, numeric), len(found) > len(cells)


def _table(rows: Rows, stream: TextIO) -> None:
    sheet, has_more = _first_rows(rows)
    print_sheet(sheet, most_rows=len(sheet.rows), file=stream)
    if has_more:
        tell(f"Only the first {len(sheet.rows):,} rows are shown. The other formats give them all.")


def _separated(rows: Rows, stream: TextIO, delimiter: str) -> None:
    def cell(value: object) -> str:
        """Words a value, behind an apostrophe if a spreadsheet would run it as a formula."""
        risky = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
        return f"'{value}" if risky else as_text(value)

    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(cell, rows.columns))
    writer.writerows(map(cell, row) for row in rows)


def _json(rows: Rows, stream: TextIO) -> None:
    nested = [kind == "JSON" for kind in rows.types]
    names = _distinct(rows.columns)
    stream.write("[")
    for number, row in enumerate(rows):
        values = (
            json.loads(v) if v and is_json else v for v, is_json in zip(row, nested, strict=True)
        )
        record = dict(zip(names, map(jsonable, values), strict=True))
        stream.write(f"{',' if number else ''}\n  {json.dumps(record)}")
    stream.write("\n]\n")


def _markdown(rows: Rows, stream: TextIO) -> None:
    def line(values: Sequence[object]) -> str:
        # An underscore inside a word is no emphasis, and names are full of them.
        special = r"[\\`*\[\]<>|&~]|\b_|_\b"
        cells = (re.sub(special, r"\\\g<0>", plain(as_text(value))) for value in values)
        return f"| {' | '.join(cells)} |".replace("\n", " ") + "\n"

    stream.write(line(rows.columns) + "|" + "---|" * len(rows.columns) + "\n")
    stream.writelines(map(line, rows))


def _distinct(names: Sequence[str]) -> list[str]:
    """Makes column names distinct. A query may name two columns alike, and an object cannot."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_1"
        distinct.append(name)
    return distinct
