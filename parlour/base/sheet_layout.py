"""Prints a sheet as a table: fitted to a terminal, and elsewhere a row to a line.

Rich measures the text and writes it. Its own `Table` is not used, as that takes seconds to lay out
a query's thousand rows.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, TextIO

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from parlour.base.terminal import WIDEST_PROSE, printable, wrapped

if TYPE_CHECKING:
    from parlour.base.sheets import Sheet

MOST_ROWS = 200
_GAP = "  "
_NARROWEST_TEXT = 10
_BOLD = Style(bold=True)


@dataclass
class _Column:
    name: str
    cells: Sequence[str]
    is_numeric: bool
    width: int = 0

    def padded(self, line: str) -> str:
        room = " " * (self.width - cell_len(line))
        return room + line if self.is_numeric else line + room


def print_sheet(
    sheet: Sheet,
    *,
    most_rows: int = MOST_ROWS,
    left_out: int = 0,
    file: TextIO | None = None,
    wraps: bool = False,
) -> None:
    """If it `wraps`, it is fitted to a width even where that is no terminal's.

    `left_out` counts rows that are not in the sheet, as they would not have been printed.
    """
    console, rows = Console(file=file), sheet.rows[:most_rows]

    def shown(text: str) -> str:
        return printable(text, console.file).expandtabs()

    columns = [
        _Column(shown(name), [shown(row[index]) for row in rows], sheet.numeric[index])
        for index, name in enumerate(sheet.columns)
    ]
    for column in columns:
        column.width = _widest([column.name, *column.cells])
    blocks: list[Sequence[_Column]] = [columns]
    if console.is_terminal or wraps or sheet.rest:
        is_known = console.is_terminal or "COLUMNS" in os.environ
        blocks = _fitted(columns, console.width if is_known else WIDEST_PROSE)

    head, body = wrapped(shown(sheet.title)).split("\n") if sheet.title else [], list[str]()
    for number, block in enumerate(blocks[:1] if sheet.rest else blocks):
        names = _lines(block, [column.name for column in block], at_bottom=True)
        (body if number else head).extend(["", *names] if number else names)
        body.append(shown("─") * _width_of(block))
        for index in range(len(rows)):
            body += _lines(block, [column.cells[index] for column in block])
    if sheet.rest and blocks[1:]:
        body.append(wrapped(f"The columns after {blocks[0][-1].name} do not fit. {sheet.rest}"))
    if more := len(sheet.rows) - len(rows) + left_out:
        body.append(f"... and {more:,} more rows.")
    if sheet.note:
        body.append(wrapped(shown(sheet.note)))
    if sheet.title:
        body.append("")
    parts = [Segment("\n".join(head), _BOLD), Segment("\n".join(["", *body, ""]))]
    console.print(Segments(parts), crop=False)


def _fitted(columns: Sequence[_Column], room: int) -> list[Sequence[_Column]]:
    """One table if it can be made to fit. Else several, which each begin with the rows' names."""
    narrowed = [replace(column) for column in columns]
    _narrow(narrowed, room)
    if _width_of(narrowed) <= room or len(columns) < 3:
        return [narrowed]
    named = 2 if columns[0].is_numeric and not columns[1].is_numeric else 1
    names, blocks = [replace(column) for column in columns[:named]], list[list[_Column]]()
    _narrow(names, room // 2)
    for column in narrowed[named:]:
        if not blocks or _width_of([*blocks[-1], column]) > room:
            blocks.append(list(names))
        blocks[-1].append(column)
    return [*blocks]


def _narrow(columns: Sequence[_Column], room: int) -> None:
    """Wraps the names, and then the widest text. A number is never broken."""
    for column in columns:
        if _width_of(columns) > room:
            needed = _widest([*column.name.split(), *column.cells])
            column.width = needed if column.is_numeric else min(needed, room)
    texts = [column for column in columns if not column.is_numeric]
    while texts and _width_of(columns) > room:
        widest = max(texts, key=lambda column: column.width)
        if widest.width <= _NARROWEST_TEXT:
            return
        widest.width -= 1


def _lines(
    columns: Sequence[_Column], cells: Sequence[str], *, at_bottom: bool = False
) -> list[str]:
    step = -1 if at_bottom else 1
    stacks = [[*_wrapped(cell, c.width)][::step] for c, cell in zip(columns, cells, strict=True)]
    lines = zip_longest(*stacks, fillvalue="")
    return [_GAP.join(map(_Column.padded, columns, line)).rstrip() for line in lines][::step]


def _wrapped(text: str, width: int) -> Iterator[str]:
    """Breaks after a space, or the plus in a team's name, and within a word only if it must."""
    for whole in text.split("\n"):
        line = ""
        for piece in re.split("(?<=[+ ])", whole) if cell_len(whole) > width else [whole]:
            if line and cell_len(line + piece.rstrip()) > width:
                yield line.rstrip()
                line = ""
            line += piece
            if cell_len(line.rstrip()) > width:
                *full, line = chop_cells(line, width)
                yield from full
        yield line.rstrip()


def _widest(texts: Sequence[str]) -> int:
    return max((cell_len(line) for text in texts for line in text.split("\n")), default=0)


def _width_of(columns: Sequence[_Column]) -> int:
    return sum(column.width for column in columns) + len(_GAP) * (len(columns) - 1)
