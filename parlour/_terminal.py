"""Writing to the terminal. Results go to standard output, and all else to standard error."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from parlour.flows._sheets import Sheet

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNBOUNDED = 100_000


def plain(text: str) -> str:
    """Spells out the characters by which users' text could command a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    print(plain(text), flush=True)


def tell(text: str) -> None:
    with suppress(OSError):  # A closed terminal is no reason to lose a night's work.
        print(plain(text), file=sys.stderr, flush=True)


def show(sheet: Sheet, *, most_rows: int = 200, file: TextIO | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, numeric in zip(sheet.columns, sheet.numeric, strict=True):
        table.add_column(Text(plain(name)), justify="right" if numeric else "left", overflow="fold")
    rows = [[plain(cell) for cell in row] for row in sheet.rows[:most_rows]]
    for row in rows:
        table.add_row(*map(Text, row))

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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spoken_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{rest:02}s" if minutes else f"{rest}s"
