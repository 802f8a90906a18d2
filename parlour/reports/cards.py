"""Writes a card as one page to print, with how its rules do against the bots."""

import io
import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from parlour.base import BadInput, Sheet, print_sheet, sheet_of
from parlour.games.contract import Card, simulation_of
from parlour.reports.page import rendered, replace_file
from parlour.results import Pooled
from parlour.warehouse import Workspace

_ENDINGS = (".pdf", ".html", ".txt", ".png", ".svg")
_LETTERS = 92


def check_card_file(output: Path, workspace: Workspace) -> None:
    workspace.check_output(output)
    if output.suffix.lower() not in _ENDINGS:
        raise BadInput(f"a card's file ends in {', '.join(_ENDINGS)}, got {output}.")


def write_card(
    title: str, options: str, card: Card, results: Sequence[Pooled], output: Path
) -> None:
    """Writes the card of the game with this title, under options as they are typed."""
    from parlour.reports.card_drawing import COLOURS, CardPage, drawn

    measured, form = _measured(results), output.suffix[1:].lower()
    options = re.sub(r"^players=([0-9]+)", r"\1 players", options.replace(" ", ", "))
    subtitle = f"Rules of thumb for {options}" if options else "Rules of thumb"
    page = CardPage(title, subtitle, card.rules, card.tables, _turned(measured))
    if form == "html":
        content = rendered("card.html", page=page, colours=COLOURS).encode()
    elif form == "txt":
        lines = _as_lines(f"{title}. {subtitle}", card, measured)
        content = "\n".join([*lines, ""]).encode()
    else:
        content = drawn(page, form)
    replace_file(output, content)


def _turned(sheet: Sheet) -> Sheet:
    """Swaps rows and columns, which makes a long table a low one."""
    columns, *rows = zip(sheet.columns, *sheet.rows, strict=True)
    return Sheet(sheet.title, columns, rows, [False] + [True] * len(sheet.rows))


def _measured(results: Sequence[Pooled]) -> Sheet:
    simulation, games = simulation_of(results[0].game), min(each.games for each in results)
    figures = simulation.figures[:1] if simulation.rivals else simulation.figures[:2]
    columns = [f"{figure.name}{end}" for figure in figures for end in ("", "_ci_low", "_ci_high")]
    rows = [
        [each.seats[-1].partition("@")[0], *(n for f in figures for n in each.estimate(f))]
        for each in results
    ]
    over = f"over at least {games:,} games each, with 95% intervals"
    if not simulation.rivals:
        return sheet_of(f"How the card does beside the bots, {over}", ["strategy", *columns], rows)
    seats = len(results[0].seats)
    title = f"How the card does as one of {seats}, where {1 / seats:.0%} is fair, {over}"
    return sheet_of(title, ["against", *columns], rows)


def _as_lines(title: str, card: Card, measured: Sheet) -> list[str]:
    def printed(sheet: Sheet) -> list[str]:
        print_sheet(sheet, file=(text := io.StringIO()))
        return text.getvalue().splitlines()

    lines = [*textwrap.wrap(title, _LETTERS), ""]
    for number, rule in enumerate(card.rules, 1):
        lines += textwrap.wrap(f"{number}. {rule}", _LETTERS, subsequent_indent="   ")
    tables = list(map(printed, card.tables))
    widths = [max(map(len, table)) + 5 for table in tables]
    beside = (
        "".join(map(str.ljust, parts, widths)) for parts in zip_longest(*tables, fillvalue="")
    )
    return [*lines, "", *map(str.rstrip, beside), *printed(measured)]
