"""Writes a card as one page to print, with how its rules do against the bots."""

import io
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
_A4, _MARGIN = (8.27, 11.69), 0.5
_LETTERS = 92
_LETTER_WIDTH, _LINE_HEIGHT = 0.61, 1.3
"""Of a monospaced font, for each point of its size."""


def check_card_file(output: Path, workspace: Workspace) -> None:
    workspace.check_output(output)
    if output.suffix.lower() not in _ENDINGS:
        raise BadInput(f"a card's file ends in {', '.join(_ENDINGS)}, got {output}.")


def write_card(title: str, card: Card, results: Sequence[Pooled], output: Path) -> None:
    measured, form = _measured(results), output.suffix[1:].lower()
    if form == "html":
        content = rendered("card.html", title=title, card=card, measured=measured).encode()
    else:
        lines = _as_lines(title, card, measured)
        content = "\n".join([*lines, ""]).encode() if form == "txt" else _drawn(lines, form)
    replace_file(output, content)


def _measured(results: Sequence[Pooled]) -> Sheet:
    simulation, games = simulation_of(results[0].game), min(each.games for each in results)
    figures = simulation.figures[:1] if simulation.rivals else simulation.figures[:2]
    columns = [f"{figure.name}{end}" for figure in figures for end in ("", "_ci_low", "_ci_high")]
    rows = [
        [each.seats[-1], *(number for figure in figures for number in each.estimate(figure))]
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


def _drawn(lines: Sequence[str], form: str) -> bytes:
    from matplotlib.figure import Figure

    from parlour.reports.figures import house_style

    width, height = (72 * (side - 2 * _MARGIN) for side in _A4)
    size = min(12, width / _LETTER_WIDTH / max(map(len, lines)), height / _LINE_HEIGHT / len(lines))
    with house_style():
        page, left, top = Figure(_A4), _MARGIN / _A4[0], 1 - _MARGIN / _A4[1]
        for number, line in enumerate(lines, 1):
            y = top - number * size * _LINE_HEIGHT / 72 / _A4[1]
            text = line.replace(" ", "\N{NO-BREAK SPACE}") if form == "svg" else line
            weight = "bold" if number == 1 else None
            page.text(left, y, text, family="monospace", size=size, weight=weight)
        page.savefig(drawn := io.BytesIO(), format=form, dpi=150)
    return drawn.getvalue()
