"""Draws one panel of each kind of chart."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, TwoSlopeNorm
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from parlour.base import is_number, plain
from parlour.reports.plots import Plot, Row, distinct, grouped, numbers, thinned

# Okabe and Ito's colours for the colour-blind, with grey for their yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")
MARKERS = "osD^vPX*"
BAR: dict[str, Any] = {"color": "#56B4E9"}
DOT: dict[str, Any] = {"color": COLOURS[0], "marker": "o", "markersize": 5, "linestyle": ""}
MARK: dict[str, Any] = {"color": "black", "marker": "o", "markersize": 2.5, "linestyle": ""}
TICK: dict[str, Any] = {"color": "black", "marker": "|", "markersize": 11, "linestyle": ""}
LONGEST_ACROSS = 30
_MOST_MARKERS = 12


def shortened(name: object, most: int = 60) -> str:
    """Cuts a long name in the middle, since variants differ at the end."""
    text = " ".join(plain(str(name)).split())
    return text if len(text) <= most else f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"


def line_style(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number], "marker": MARKERS[number], "markersize": 4.5}


def lines(axes: Axes, plot: Plot, rows: Sequence[Row], styles: Mapping[str, int]) -> None:
    if isinstance(rows[0]["x"], str):
        _points_by_name(axes, plot, rows, styles)
        return
    if plot.chart.logarithmic:
        axes.loglog(nonpositive="mask")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(numticks=6))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axis.set_minor_locator(NullLocator())
    else:
        _number_the_axes(axes, rows)
    series = grouped(rows, "series")
    shade = min(0.25, 0.6 / len(series))  # Bands add up where they overlap.
    for name, points in reversed(series.items()):
        shown, style = thinned(points), line_style(styles[name])
        x, y, low, high = (numbers(shown, column) for column in ("x", "y", "low", "high"))
        every = math.ceil(len(x) / _MOST_MARKERS)
        axes.plot(x, y, markevery=every, linewidth=1.5, **style)
        if "low" in shown[0] and len(x) > 1:
            axes.fill_between(x, low, high, color=style["color"], alpha=shade, linewidth=0)
        elif "low" in shown[0]:
            axes.vlines(x, low, high, color=style["color"])


def _points_by_name(axes: Axes, plot: Plot, rows: Sequence[Row], styles: Mapping[str, int]) -> None:
    """Names have no order, so nothing joins them."""
    names, series = names_across(plot), grouped(rows, "series")
    for number, (name, points) in enumerate(series.items()):
        shift = 0.6 * ((number + 0.5) / len(series) - 0.5)
        x, style = [names.index(row["x"]) + shift for row in points], line_style(styles[name])
        axes.vlines(x, numbers(points, "low"), numbers(points, "high"), color=style["color"])
        axes.plot(x, numbers(points, "y"), linestyle="", **style)
    axes.set_xticks(range(len(names)), [shortened(name, LONGEST_ACROSS) for name in names])
    axes.set_xlim(-0.5, len(names) - 0.5)


def names_across(plot: Plot) -> list[str]:
    """Empty if the x axis is one of numbers."""
    rows = [row for own in plot.panels.values() for row in own]
    return [name for name in distinct(rows, "x") if isinstance(name, str)]


def bars(axes: Axes, rows: Sequence[Row]) -> None:
    x, y = np.array(numbers(rows, "x")), numbers(rows, "y")
    # One outline for all the bars is many times quicker to draw than a rectangle for each.
    edges = (x[:, None] + [-0.42, -0.42, 0.42, 0.42]).ravel()
    axes.fill(edges, np.outer(y, [0, 1, 1, 0]).ravel(), linewidth=0, **BAR)
    axes.plot(x, numbers(rows, "mark"), **MARK)
    _number_the_axes(axes, rows)


def dots(axes: Axes, rows: Sequence[Row]) -> None:
    names = distinct(rows, "y")
    y = [names.index(row["y"]) for row in rows]
    axes.plot(numbers(rows, "mark"), y, **TICK)
    axes.hlines(y, numbers(rows, "low"), numbers(rows, "high"), color=COLOURS[0])
    axes.plot(numbers(rows, "x"), y, **DOT)
    axes.set_yticks(range(len(names)), list(map(shortened, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)


def heat(axes: Axes, rows: Sequence[Row], scale: ScalarMappable) -> None:
    across, down = names_of_cells(rows)
    cells = np.full((len(down), len(across)), np.nan)
    for row, value in zip(rows, numbers(rows, "value"), strict=True):
        x, y = across.index(row["x"]), down.index(row["y"])
        cells[y, x] = value
        if row.get("text"):
            red, green, blue, _ = scale.to_rgba(np.array([value]))[0]
            ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
            size = 9 if len(across) < 7 else 7
            axes.text(x, y, shortened(row["text"]), ha="center", va="center", color=ink, size=size)
    edges = (np.arange(len(names) + 1) - 0.5 for names in (across, down))
    shades = scale.norm(np.ma.masked_invalid(cells))
    axes.pcolor(*edges, shades, cmap=scale.cmap, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    axes.set_xticks(range(len(across)), [shortened(name, LONGEST_ACROSS) for name in across])
    axes.set_yticks(range(len(down)), list(map(shortened, down)))
    axes.set_ylim(len(down) - 0.5, -0.5)
    axes.tick_params(length=0)
    axes.grid(False)
    axes.patch.set(hatch="////", edgecolor="#dddddd")
    axes.spines[:].set_visible(False)


def names_of_cells(rows: Sequence[Row]) -> tuple[list[Any], list[Any]]:
    """Across and down. A name that is on both axes comes in the same order on each."""
    across, down = distinct(rows, "x"), distinct(rows, "y")
    if is_number(across[0]):
        return sorted(across), down
    return sorted(across, key=lambda name: down.index(name) if name in down else len(down)), down


def colour_scale(plot: Plot) -> ScalarMappable:
    values = [row["value"] or 0 for rows in plot.panels.values() for row in rows]
    low, high, centre = float(min(values)), float(max(values)), plot.chart.centre
    if centre is None:
        return ScalarMappable(Normalize(low, high if high > low else low + 1), "Blues")
    return ScalarMappable(TwoSlopeNorm(centre, min(low, centre - 1), max(high, centre + 1)), "RdBu")


def _number_the_axes(axes: Axes, rows: Sequence[Row]) -> None:
    whole = all(x.is_integer() for x in numbers(rows, "x"))
    steps = [1, 2, 5, 10]
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=whole, steps=steps, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=steps))
