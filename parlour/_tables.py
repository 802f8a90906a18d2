"""Prints a sheet as a table: fitted to a terminal, and elsewhere a row to a line."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, TextIO

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from parlour._terminal import plain

if TYPE_CHECKING:
    from parlour.flows._sheets import Sheet

_UNBOUNDED = 100_000


def show(sheet: Sheet, *, most_rows: int = 200, file: TextIO | None = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, numeric in zip(sheet.columns, sheet.numeric, strict=True):
        table.add_column(Text(plain(name)), justify="right" if numeric else "left", overflow="fold")
    rows = [[plain(cell) for cell in row] for row in sheet.rows[:most_rows]]
    for row in rows:
        table.add_row(*(_Team(cell) if "+" in cell else Text(cell) for cell in row))

    console = Console(file=file)
    if console.is_terminal:
        # Words may wrap to fit the terminal, but a number is never broken.
        for column, numeric, cells in zip(table.columns, sheet.numeric, zip(*rows), strict=False):  # noqa: B905
            longest_word = max(map(len, str(column.header).split()), default=1)
            column.width = max(longest_word, *map(len, cells)) if numeric else None
        needed = sum((column.width or 10) + 2 for column in table.columns) - 2
        console.width = max(console.width, needed)
    else:
        console.width = _UNBOUNDED
    if sheet.title:
        console.print(Text(plain(sheet.title), style="bold"))
    console.print(table)
    if len(sheet.rows) > most_rows:
        console.print(Text(f"... and {len(sheet.rows) - most_rows:,} more rows."))
    if sheet.title:
        console.print()


class _Team:
    """A cell such as `odds+inference`, which may wrap after a plus as well as at a space."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return console.measure(Text(self.text), options=options)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = [""]
        for piece in re.split("(?<=[+ ])", self.text):
            if lines[-1] and len(lines[-1] + piece.rstrip()) > options.max_width:
                lines.append("")
            lines[-1] += piece
        yield Text("\n".join(map(str.rstrip, lines)))
