"""Reads a game's simulations: the findings, a chart from menus, and a table to filter and sort."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Self

from markupsafe import Markup

from parlour.base import BadInput, Sheet, heading_of, sheet_of, spelled, unknown
from parlour.games.contract import simulation_of
from parlour.reports import Plot, asked_plot, drawings_of
from parlour.results import SEED, STRATEGY, Selection, far_from_exact, findings_of, read_pooled
from parlour.results import read_results, shown_sql, swept_keys, values_of
from parlour.tasks.keys import whole_number
from parlour.warehouse import Connection, Workspace, identifier, named_rows

_ROWS_A_PAGE = 50
_PICK = "only."


@dataclass(frozen=True)
class Asked:
    """What the keys in a page's address ask for."""

    axes: Mapping[str, str]
    """For `x`, `y`, `down`, `series` and `panel`, the key or figure that was chosen."""
    picks: Mapping[str, str]
    words: str
    sort: str
    """A column, behind a minus if the largest comes first."""
    page: int

    @classmethod
    def of(cls, keys: Mapping[str, str]) -> Self:
        given = {key: value for key, value in keys.items() if value}
        return cls(
            axes={k: given[k] for k in ("x", "y", "down", "series", "panel") if k in given},
            picks={k.removeprefix(_PICK): v for k, v in given.items() if k.startswith(_PICK)},
            words=given.get("find", ""),
            sort=given.get("sort", ""),
            page=whole_number("page", given.get("page", 1), 1),
        )

    @property
    def plot_keys(self) -> dict[str, str]:
        """The keys of `parlour plot`. A second axis, `down`, makes it a heat map."""
        axes = dict(self.axes)
        if "down" in axes:
            axes |= {"value": axes["y"]} if "y" in axes else {}
            axes |= {"kind": "heat", "y": axes.pop("down")}
            axes.pop("series", None)
        return {**self.picks, **axes}


@dataclass(frozen=True)
class Overview:
    findings: Sequence[str]
    warnings: Sequence[str]
    figures: Mapping[str, str]
    """By name, with their headings."""
    keys: Mapping[str, Mapping[str, Sequence[str]]]
    """For each key that was swept, its values as they are typed, and their configurations."""
    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Chart:
    plot: Plot | None = None
    drawing: Markup | None = None
    refusal: str = ""


@dataclass(frozen=True)
class Rows:
    """One page of the table."""

    sheet: Sheet
    config_ids: Sequence[str]
    total: int
    page: int
    pages: int


def read_overview(workspace: Workspace, game: str) -> Overview:
    def read(connection: Connection) -> Overview:
        results = read_pooled(connection, game, None)
        keys = {
            key: {spelled(value): list[str]() for value in values_of(results, key)}
            for key in swept_keys(results)
        }
        for each in results:
            for key in keys.keys() & each.values.keys():
                keys[key][spelled(each.values[key])] += [own for own, _ in each.seeds.values()]
        config_ids = [own for each in results for own, _ in each.seeds.values()]
        columns, rows = _read_summary(connection, game)
        return Overview(
            findings=[each.text for each in findings_of(connection, Selection(config_ids, {}))],
            warnings=far_from_exact(connection, config_ids),
            figures={each.name: heading_of(each.name) for each in simulation_of(game).figures},
            keys=keys,
            columns=columns,
            rows=rows,
        )

    return read_results(workspace, read)


def read_chart(workspace: Workspace, game: str, keys: Mapping[str, str]) -> Chart:
    """Draws what `parlour plot` draws, but by strategy if its own choice of `x` joins no points."""
    try:
        plot = asked_plot(game, game, dict(keys), workspace)
        is_free = "x" not in keys and STRATEGY not in (*keys, *keys.values())
        if is_free and plot.chart.kind == "lines" and plot.chart.x != STRATEGY and _is_dots(plot):
            plot = asked_plot(game, game, {**keys, "x": STRATEGY}, workspace)
    except BadInput as error:
        return Chart(refusal=str(error))
    return Chart(plot, drawings_of([plot], "asked")[0])


def _is_dots(plot: Plot) -> bool:
    return all(len(rows) == len({row["series"] for row in rows}) for rows in plot.panels.values())


def page_of_rows(overview: Overview, asked: Asked) -> Rows:
    """Returns the rows that the picks leave. As in a plot, one that lacks a picked key stays."""
    others = {
        config_id
        for key, picked in asked.picks.items()
        for value, config_ids in overview.keys.get(key, {}).items()
        if value != picked
        for config_id in config_ids
    }
    words, column = asked.words.lower().split(), asked.sort.removeprefix("-")
    found = [
        row
        for row in overview.rows
        if row["config_id"] not in others and all(word in row["label"].lower() for word in words)
    ]
    if column:
        if column not in overview.columns:
            raise unknown("column to sort by", column, overview.columns)
        filled = [row for row in found if row[column] is not None]
        filled.sort(key=itemgetter(column), reverse=column != asked.sort)
        found = filled + [row for row in found if row[column] is None]
    pages = max(1, math.ceil(len(found) / _ROWS_A_PAGE))
    page = min(asked.page, pages)
    rows = found[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE]
    ends = [f"{name}_ci_{end}" for name in overview.columns for end in ("low", "high")]
    names = [*overview.columns, *(name for name in ends if name in overview.rows[0])]
    sheet = sheet_of("", names, [[row[name] for name in names] for row in rows])
    return Rows(sheet, [row["config_id"] for row in rows], len(found), page, pages)


def _read_summary(connection: Connection, game: str) -> tuple[list[str], list[dict[str, Any]]]:
    """Returns the table's columns, and its rows, which also have an id and the intervals' ends."""
    stored = connection.sql(f"FROM {identifier(f'{game}_summary')}").columns
    figures = [name for name in stored if f"{name}_ci_low" in stored]
    ends = [f"{name}_ci_{end}" for name in figures for end in ("low", "high")]
    columns = ["label", *["player"] * ("player" in stored), SEED, "games", *figures]
    selected = ", ".join(map(identifier, ["config_id", *columns, *ends]))
    order = "position, first_seat" if "first_seat" in stored else "position"
    shown = shown_sql(f"{game}_summary", None)
    rows = named_rows(connection, f"SELECT {selected} {shown} ORDER BY {order}")
    return [name for name in columns if any(row[name] is not None for row in rows)], rows
