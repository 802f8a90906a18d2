"""Lays a plot's panels out, with a legend or a colour scale.

Margins are worked out from the lengths of the labels, since Matplotlib's own layout engines draw
everything twice, and every run waits for the report. Lengths are in inches.
"""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from parlour.reports import marks
from parlour.reports.marks import shortened
from parlour.reports.plots import MOST_SERIES, Plot, distinct, numbers

_styling = threading.Lock()
"""Matplotlib has one set of settings, which two threads must not swap at once."""
_WIDTH = 10.0
_LETTER = 0.072
_LINE = 0.22
_SCALE_WIDTH = 0.9
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Helvetica", "Arial"],
    "axes.titlesize": 9.5,
    "axes.titley": 1.0,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#777777",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e6e6",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}


@dataclass(frozen=True)
class _Cell:
    """The room for one panel: its axes, and the margins around them."""

    columns: int
    width: float
    height: float
    left: float = 0.7
    bottom: float = 0.55
    slanted: bool = False


def svg(plot: Plot, styles: dict[str, int], salt: str) -> str:
    """An element for the page. `salt` keeps its ids apart from those of the other figures."""
    text = io.StringIO()
    with house_style(salt):
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure_of(plot, styles).savefig(text, format="svg", metadata=blank)
    return "<svg" + text.getvalue().partition("<svg")[2]


@contextmanager
def house_style(salt: str = "") -> Iterator[None]:
    """Sets aside the user's own Matplotlib settings, which might hand names to TeX."""
    with _styling, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        matplotlib.rcParams["svg.hashsalt"] = salt
        # The browser has fonts that Matplotlib lacks, and a NashConv of 0 has no logarithm.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently|Data has no positive")
        yield


def figure_of(plot: Plot, styles: dict[str, int], title: str = "") -> Figure:
    """Draws a plot. With a `title`, it has its heading and its caption too.

    `styles` numbers the series, and is kept up so that they look the same in the next figure.
    """
    if len({*styles, *plot.series}) > MOST_SERIES:
        styles.clear()
    for name in plot.series:
        styles.setdefault(name, len(styles))
    chart, cell, legend = plot.chart, _cell_for(plot), _legend_for(plot, styles)
    longest = max((len(name) for _, name in legend), default=0)
    per_line = max(1, min(len(legend), int((_WIDTH - 0.7) / (longest * _LETTER + 0.6))))
    caption = textwrap.wrap(_caption(plot), int((_WIDTH - 0.8) / _LETTER)) if title else []
    heading = 0.35 * bool(title)
    head = heading + 0.1 + _LINE * math.ceil(len(legend) / per_line)
    titles = [_title(name, cell) for name in plot.panels]
    top = 0.12 + 0.17 * max(len(title.splitlines()) for title in titles)
    pitch = top + cell.height + cell.bottom
    height = head + pitch * math.ceil(len(titles) / cell.columns) + 0.17 * len(caption)
    figure = Figure((_WIDTH, height))
    if title:
        left, words = 0.7 / _WIDTH, f"{title}: {chart.title[0].lower()}{chart.title[1:]}"
        figure.text(left, 1 - 0.1 / height, words, va="top", size=12, weight="bold")
        figure.text(left, 0.06 / height, "\n".join(caption), va="bottom", color="#555555")

    def axes_at(left: float, below_top: float, width: float, tall: float) -> Axes:
        bottom = 1 - (below_top + tall) / height
        return figure.add_axes((left / _WIDTH, bottom, width / _WIDTH, tall / height))

    scale = marks.colour_scale(plot) if chart.kind == "heat" else None
    for number, rows in enumerate(plot.panels.values()):
        row, column = divmod(number, cell.columns)
        left = cell.left + column * (cell.left + cell.width + 0.15)
        axes = axes_at(left, head + row * pitch + top, cell.width, cell.height)
        if scale:
            marks.heat(axes, rows, scale)
        elif chart.kind == "lines":
            marks.lines(axes, plot, rows, styles)
        else:
            {"bars": marks.bars, "dots": marks.dots}[chart.kind](axes, rows)
        _label(axes, plot, titles[number], cell)
    if chart.kind in ("lines", "bars") and not chart.logarithmic:
        _share_limits(figure.axes, plot)
    if scale:
        left = cell.columns * (cell.left + cell.width + 0.15) + 0.05
        figure.colorbar(scale, axes_at(left, head + top, 0.13, cell.height), label=chart.value)
    if legend:
        handles, names = zip(*legend, strict=True)
        corner = (0.6 / _WIDTH, 1 - heading / height)
        figure.legend(handles, names, loc="upper left", bbox_to_anchor=corner, ncols=per_line)
    return figure


def _caption(plot: Plot) -> str:
    shown = f" Shown: the first {', '.join(plot.left_out)}." if plot.left_out else ""
    return shortened(plot.chart.caption + shown, 500)


def _cell_for(plot: Plot) -> _Cell:
    kind, panels = plot.chart.kind, list(plot.panels.values())
    if kind in ("lines", "bars"):
        columns = 2 if len(panels) == 4 else min(3, len(panels))
        tall = 1.6 if kind == "bars" else 2.2 if columns == 3 else 2.8
        width, names = _WIDTH / columns - 0.85, marks.names_across(plot)
        longest = min(max(map(len, names), default=0), marks.LONGEST_ACROSS) * _LETTER
        slanted = longest * len(names) > width
        return _Cell(columns, width, tall, bottom=0.55 + longest * slanted, slanted=slanted)

    def extent(column: str) -> tuple[int, float]:
        """The most names on a panel's axis, and the length of the longest."""
        names = [distinct(rows, column) for rows in panels]
        longest = max(len(shortened(name)) for each in names for name in each)
        return max(map(len, names)), longest * _LETTER

    down, longest = extent("y")
    columns, left = min(2 if longest < 1.5 else 1, len(panels)), longest + 0.5
    if kind == "dots":
        return _Cell(columns, _WIDTH / columns - left - 0.15, max(0.9, 0.25 * down), left)
    across, longest = extent("x")
    width = min((_WIDTH - _SCALE_WIDTH) / columns - left - 0.15, 1.1 * across)
    longest = min(longest, marks.LONGEST_ACROSS * _LETTER)
    slanted = longest > width / across
    bottom = 0.55 + (longest if slanted else 0)
    return _Cell(columns, width, max(1.4, 0.28 * down), left, bottom, slanted)


def _title(name: str, cell: _Cell) -> str:
    room = cell.width if cell.columns > 1 else _WIDTH - cell.left - _SCALE_WIDTH
    letters = max(12, int(room / _LETTER / 1.05))
    return textwrap.fill(shortened(name, 2 * letters), letters)


def _label(axes: Axes, plot: Plot, title: str, cell: _Cell) -> None:
    axes.set_title(title)
    axes.set_xlabel(plot.chart.x)
    axes.set_ylabel(plot.chart.y)
    # Placing the labels by hand spares Matplotlib measuring every tick.
    axes.xaxis.set_label_coords(0.5, -(cell.bottom - 0.3) / cell.height)
    axes.yaxis.set_label_coords(-(cell.left - 0.22) / cell.width, 0.5)
    if cell.slanted:
        axes.tick_params("x", labelrotation=90)


def _share_limits(panels: Sequence[Axes], plot: Plot) -> None:
    lows, highs = zip(*(axes.get_ylim() for axes in panels), strict=True)
    least = min(y for rows in plot.panels.values() for y in numbers(rows, "y"))
    floor = 0 if plot.chart.kind == "bars" or 0 <= least < max(highs) / 4 else min(lows)
    for axes in panels:
        axes.set_ylim(floor, max(highs))


def _legend_for(plot: Plot, styles: Mapping[str, int]) -> list[tuple[Artist, str]]:
    chart = plot.chart
    entries: list[tuple[Artist, str]] = []
    if chart.kind == "lines":
        entries = [(Line2D([], [], **marks.line_style(styles[s])), s) for s in plot.series]
    elif chart.kind == "bars":
        entries = [(Patch(**marks.BAR), chart.value), (Line2D([], [], **marks.MARK), chart.mark)]
    elif chart.kind == "dots":
        entries = [
            (Line2D([], [], **marks.DOT), chart.value),
            (Line2D([], [], **marks.TICK), chart.mark),
        ]
    return [(handle, shortened(name, 110)) for handle, name in entries if name]
