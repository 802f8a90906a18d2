"""Writes a query's rows as an Excel workbook, in which text stays text."""

import math
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import xlsxwriter

from parlour.base import BadInput
from parlour.tables.rows import Rows, as_text

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 2**20 - 1, 2**14, 2**15 - 1
_MOST_DIGITS = 15
"""Excel rounds a number with more, so a longer whole number is written as text."""


def write_spreadsheet(rows: Rows, file: Path) -> None:
    if len(rows.columns) > _MOST_COLUMNS:
        raise _too_large(f"{_MOST_COLUMNS:,} columns")
    # All are fetched first, so that too many are refused at once and not after minutes of writing.
    found = list(islice(rows, _MOST_ROWS + 1))
    if len(found) > _MOST_ROWS:
        raise _too_large(f"{_MOST_ROWS:,} rows")
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet("rows")
        sheet.freeze_panes(1, 0)
        for number, row in enumerate([rows.columns, *found]):
            for column, value in enumerate(row):
                _write_cell(sheet, number, column, value)


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif _fits_a_number(value):
        sheet.write_number(row, column, value)
    elif value is not None:
        text = as_text(value)
        if len(text.encode("utf-16-le")) > 2 * _LONGEST_TEXT:
            raise _too_large(f"{_LONGEST_TEXT:,} characters in a cell (an emoji counts as two)")
        if text.startswith("<r>"):  # XlsxWriter would take this for markup of its own.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        else:
            sheet.write_string(row, column, text)


def _fits_a_number(value: object) -> bool:
    if isinstance(value, int):
        return len(str(abs(value))) <= _MOST_DIGITS
    return isinstance(value, float | Decimal) and math.isfinite(value)


def _too_large(limit: str) -> BadInput:
    return BadInput(
        f"an .xlsx file holds at most {limit}, and this query has more. Use .csv or .parquet."
    )
