"""Sets a card on an A4 page, in the largest type that fits, and draws it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, Rectangle
from matplotlib.textpath import text_to_path

from parlour.base import Sheet
from parlour.reports.figures import house_style

COLOURS = {"ink": "#1d2420", "felt": "#1f5140", "stripe": "#e8f0ea"}
_FONT = "DejaVu Sans"
_PAGE_WIDTH, _PAGE_HEIGHT, _FRAME, _LEFT = 595, 842, 28, 46
"""In points, as all lengths here are."""
_WIDTH, _BETWEEN_TABLES = _PAGE_WIDTH - 2 * _LEFT, 16
_TITLE, _SUBTITLE, _SMALL = 30, 11, 8
_FEW_ROWS = 24
"""A table of more is set closer, and smaller than the rules."""
_SIZES = [half / 2 for half in range(30, 7, -1)]
_LEADING, _LEAST_ROW, _MOST_ROW, _INDENT = 1.3, 1.3, 2.4, 2.1
"""In multiples of the size of the type."""


@dataclass(frozen=True)
class CardPage:
    """What a card shows, from top to bottom."""

    title: str
    subtitle: str
    rules: Sequence[str]
    tables: Sequence[Sheet]
    measured: Sheet

    def type_sizes(self) -> tuple[float, float, float]:
        """Gives the size of the rules, that of the tables, and the height of a table's row."""
        rows = 1 + max((len(table.rows) for table in self.tables), default=0)
        widest = max((sum(_column_widths(table)) for table in self.tables), default=1)
        for size in _SIZES:
            figures = min(size, self.table_width / widest)
            room = self.footer_top - self.tables_top(size) - self.caption_height(size) - size
            if room >= rows * min(figures, size) * (1.6 if rows <= _FEW_ROWS else 1.1):
                break
        figures = min(figures, room / rows / _LEAST_ROW)
        return size, figures, min(room / rows, _MOST_ROW * size)

    @property
    def table_width(self) -> float:
        return (_WIDTH + _BETWEEN_TABLES) / max(1, len(self.tables)) - _BETWEEN_TABLES

    @property
    def band_height(self) -> float:
        return 2 * _TITLE + _block_height(self.subtitle, _SUBTITLE, _WIDTH)

    @property
    def footer_top(self) -> float:
        table = (1 + len(self.measured.rows)) * 1.7 * _SMALL
        caption = _block_height(self.measured.title, _SMALL, _WIDTH) + _SMALL / 2
        return _PAGE_HEIGHT - _LEFT + _SMALL - table - caption

    def rule_tops(self, size: float) -> list[float]:
        """Gives where each rule begins, and then where the last has ended."""
        heights = (_block_height(r, size, _WIDTH - _INDENT * size) + 0.6 * size for r in self.rules)
        return list(accumulate(heights, initial=_FRAME + self.band_height + 1.3 * size))

    def tables_top(self, size: float) -> float:
        return self.rule_tops(size)[-1] + 0.4 * size

    def caption_height(self, size: float) -> float:
        captions = (_block_height(t.title, 0.9 * size, self.table_width, True) for t in self.tables)
        return max(captions, default=0) + 0.3 * size


def drawn(page: CardPage, form: str) -> bytes:
    """Gives a card as a PDF, a PNG or an SVG."""
    size, figures, row_height = page.type_sizes()
    with house_style():
        pen, inside = _Pen(), _PAGE_WIDTH - 2 * _FRAME
        pen.box(_FRAME, _FRAME, inside, _PAGE_HEIGHT - 2 * _FRAME, fill=False, linewidth=1.5)
        pen.box(_FRAME, _FRAME, inside, page.band_height)
        pen.text(_LEFT, _FRAME + _TITLE, page.title, _TITLE, color="white", weight="bold")
        pen.block(_LEFT, _FRAME + 1.65 * _TITLE, page.subtitle, _SUBTITLE, _WIDTH, color="white")
        for number, (rule, top) in enumerate(zip(page.rules, page.rule_tops(size), strict=False)):
            pen.badge(_LEFT + 0.7 * size, top + _LEADING * size / 2, number + 1, size)
            pen.block(_LEFT + _INDENT * size, top, rule, size, _WIDTH - _INDENT * size)
        top, width = page.tables_top(size), page.table_width
        for number, table in enumerate(page.tables):
            left = _LEFT + number * (width + _BETWEEN_TABLES)
            pen.block(left, top, table.title, 0.9 * size, width, weight="bold")
            pen.table(left, top + page.caption_height(size), table, width, figures, row_height)
        top = pen.block(_LEFT, page.footer_top, page.measured.title, _SMALL, _WIDTH)
        small = min(_SMALL, _WIDTH / sum(_column_widths(page.measured)))
        pen.table(_LEFT, top + _SMALL / 2, page.measured, _WIDTH, small, 1.7 * _SMALL, "stripe")
        pen.figure.savefig(content := io.BytesIO(), format=form, dpi=150)
    return content.getvalue()


class _Pen:
    """Draws on a page, in points from its top left corner."""

    def __init__(self) -> None:
        self.figure = Figure((_PAGE_WIDTH / 72, _PAGE_HEIGHT / 72), facecolor="white")
        self._axes = self.figure.add_axes((0, 0, 1, 1))
        self._axes.set(xlim=(0, _PAGE_WIDTH), ylim=(_PAGE_HEIGHT, 0))
        self._axes.set_axis_off()

    def box(self, left: float, top: float, width: float, height: float, **style: Any) -> None:
        style = {"color": COLOURS["felt"], "linewidth": 0, **style}
        self._axes.add_patch(Rectangle((left, top), width, height, **style))

    def text(self, x: float, middle: float, text: str, size: float, **style: Any) -> None:
        style = {"color": COLOURS["ink"], "family": _FONT, "parse_math": False, **style}
        self._axes.text(x, middle + 0.36 * size, text, size=size, **style)

    def badge(self, x: float, y: float, number: int, size: float) -> None:
        self._axes.add_patch(Circle((x, y), 0.7 * size, color=COLOURS["felt"], linewidth=0))
        self.text(x, y, str(number), 0.85 * size, color="white", weight="bold", ha="center")

    def block(
        self, left: float, top: float, text: str, size: float, width: float, **style: Any
    ) -> float:
        """Writes wrapped text, and gives where it ends."""
        for line in _wrapped(text, width / size, is_bold="weight" in style):
            self.text(left, top + _LEADING * size / 2, line, size, **style)
            top += _LEADING * size
        return top

    def table(
        self,
        left: float,
        top: float,
        sheet: Sheet,
        width: float,
        size: float,
        row_height: float,
        heading: str = "felt",
    ) -> None:
        needed = [size * each for each in _column_widths(sheet)]
        spare = (width - sum(needed)) / len(needed)
        shares = [spare] * len(needed) if all(sheet.numeric[1:]) else [size] * len(needed)
        edges = list(accumulate(map(sum, zip(needed, shares, strict=True)), initial=left))
        for number, row in enumerate([sheet.columns, *sheet.rows]):
            y, is_dark = top + number * row_height, not number and heading == "felt"
            if not number or (heading == "felt" and number % 2 == 0):
                self.box(left, y, width, row_height, color=COLOURS["stripe" if number else heading])
            for column, cell in enumerate(row):
                is_centred = sheet.numeric[column]
                self.text(
                    sum(edges[column : column + 2]) / 2 if is_centred else edges[column] + size / 2,
                    y + row_height / 2,
                    cell,
                    size,
                    ha="center" if is_centred else "left",
                    weight="normal" if number and column else "bold",
                    color="white" if is_dark else COLOURS["ink"],
                )
        self.box(left, top + (1 + len(sheet.rows)) * row_height, width, 0.6)


@cache
def _width_of(text: str, is_bold: bool) -> float:
    """Gives the width of some text, in multiples of the size of its type."""
    font = FontProperties(family=[_FONT], weight="bold" if is_bold else "normal", size=100)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) / 100


def _wrapped(text: str, width: float, *, is_bold: bool) -> list[str]:
    lines, used = list[str](), width
    for word in text.split():
        needed = _width_of(word, is_bold) + 0.45  # With the space before it.
        if used + needed > width:
            lines, used = [*lines, word], needed
        else:
            lines[-1], used = f"{lines[-1]} {word}", used + needed
    return lines


def _block_height(text: str, size: float, width: float, is_bold: bool = False) -> float:
    return len(_wrapped(text, width / size, is_bold=is_bold)) * _LEADING * size


def _column_widths(sheet: Sheet) -> list[float]:
    columns = enumerate(zip(sheet.columns, *sheet.rows, strict=True))
    return [
        0.8 + max(_width_of(cell, not (row and column)) for row, cell in enumerate(cells) if cell)
        for column, cells in columns
    ]
