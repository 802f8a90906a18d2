"""Draws the plot that `parlour plot` asks for."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parlour.base import BadInput, is_number, quoted, spelled, unknown
from parlour.games.contract import game_named, simulation_of
from parlour.reports.page import replace_file
from parlour.reports.plots import Plot
from parlour.reports.swept_plots import Question, plot_for
from parlour.results import SEED, SOURCE, STRATEGY, Pooled, catalog_of, read_pooled, read_results
from parlour.results import stored_game, swept_keys, values_of
from parlour.tasks.comparisons import figure_named
from parlour.tasks.keys import axis, by_name, game_file_in, game_name, is_list, parse_number
from parlour.tasks.keys import plain_name
from parlour.warehouse import Connection, Workspace, literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OWN_KEYS = ("kind", "x", "y", "value", "series", "panel")
_ENDINGS = (".png", ".svg", ".pdf")


def draw_plot(
    written: str, keys: Mapping[str, Any], workspace: Workspace, output: Path | None
) -> Figure:
    """Also writes it to `output`, if that is given."""
    if output:
        workspace.check_output(output)
        if output.suffix.lower() not in _ENDINGS:
            raise BadInput(f"a plot's file ends in {', '.join(_ENDINGS)}, got {output}.")
    catalog_of(workspace)  # Makes the stored games known.
    game = stored_game(workspace, written) or game_name(written)
    plot = asked_plot(game, written, by_name(keys), workspace)
    for part in plot.left_out:
        workspace.warn(f"Only the first {part} are drawn. Pick others with KEY=VALUE.")
    from parlour.reports.figures import figure_of, house_style

    with house_style():
        figure = figure_of(plot, {}, title=game_named(game).title)
        if output:
            figure.savefig(drawn := io.BytesIO(), format=output.suffix[1:].lower(), dpi=150)
            replace_file(output, drawn.getvalue())
    return figure


def asked_plot(game: str, written: str, keys: dict[str, Any], workspace: Workspace) -> Plot:
    """Returns the plot of a game's stored results that these keys ask for."""
    simulation, asked = simulation_of(game), {k: keys.pop(k) for k in _OWN_KEYS if k in keys}
    for key in (key for key, value in asked.items() if is_list(value)):
        raise BadInput(f"{key} takes one name, got {quoted(asked[key])}.")
    asked = {key: plain_name(value) for key, value in asked.items()}
    kind = asked.pop("kind", "heat" if "value" in asked else "lines")
    if kind not in ("lines", "heat"):
        raise unknown("kind", kind, ["lines", "heat"])
    if {"lines": "value", "heat": "series"}[kind] in asked:
        raise BadInput("value is for kind=heat, and series is for lines.")
    metric = asked.pop("value" if kind == "heat" else "y", None)
    figure = simulation.main_figure if metric is None else figure_named(simulation, metric)

    read = partial(
        read_pooled, game=game, config_ids=None, by_seed=SEED in (*asked.values(), *keys)
    )
    results = read_results(workspace, read)
    if preset := game_named(game).presets.get(plain_name(written)):
        results = _variants(results, preset, {*asked.values(), *keys})
    if file := game_file_in(written):
        own = read_results(workspace, partial(_marks_from, folder=file[0].parent.resolve()))
        results = [each for each in results if each.rules.get(SOURCE) in own] or results
    if not results:
        raise BadInput(f"no games of {written} are stored. First run: parlour simulate {written}")
    asked = {role: _key(results, name) for role, name in asked.items()}
    if len(set(asked.values())) < len(asked):
        raise BadInput("x, y, series and panel must each name another key.")
    for name, wanted in keys.items():
        results = _picked(results, _key(results, name), wanted)

    free = [key for key in swept_keys(results) if key not in asked.values()]
    free.sort(key=lambda key: not all(map(is_number, values_of(results, key))))
    for role in (role for role in ("x", "y")[: 1 + (kind == "heat")] if role not in asked):
        if not free:
            raise BadInput(
                f"these results differ in no key that {role} could show. Sweep one first."
            )
        asked[role] = free.pop(0)
    roles = {"across": "x", "down": "y", "series": "series", "panel": "panel"}
    results = [r for r in results if all(asked[n] in r.values for n in "xy" if n in asked)]
    if not results:
        raise BadInput(f"none of the results that were picked has {asked['x']}.")
    named: dict[str, Any] = {name: asked.get(role) for name, role in roles.items()}
    return plot_for(results, Question(figure=figure, **named))


def _marks_from(connection: Connection, folder: Path) -> set[str]:
    """Gives the marks of the files that have run from a folder, as others may share a name."""
    query = f"SELECT left(plugin_id, 6) FROM _stored.plugins() WHERE folder = {literal(folder)}"
    return {mark for (mark,) in connection.sql(query).fetchall()}


def _variants(
    results: Sequence[Pooled], preset: Callable[[int], Mapping[str, Any]], named: Set[str]
) -> list[Pooled]:
    """Gives the results that go by a preset's name, which sets options that a user may change.

    Only the plain game is left out, which keeps none of them, unless the plot names such an option.
    """

    def is_variant(each: Pooled) -> bool:
        options = preset(len(each.seats))
        return bool(options.keys() & named or options.items() & each.rules.items())

    return list(filter(is_variant, results))


def _key(results: Sequence[Pooled], name: str) -> str:
    """A parameter may be named without `strategy.`, and the table as `seats`."""
    known = dict.fromkeys(key for each in results for key in each.values)
    for key in (name, f"{STRATEGY}.{name}", STRATEGY if name == "seats" else ""):
        if key in known:
            return key
    raise unknown("key", name, [*swept_keys(results), *(k for k in known if "." not in k), SEED])


def _picked(results: Sequence[Pooled], key: str, wanted: Any) -> list[Pooled]:
    """A result that has no such key, as a strategy may lack a parameter, stays."""
    asked = axis(key, wanted)
    if isinstance(asked, range):  # It may be too long to go through.
        numbers = filter(is_number, values_of(results, key))
        asked = [each for each in numbers if each % 1 == 0 and int(each) in asked]
    choices = {_comparable(each) for each in asked}

    def fits(each: Pooled) -> bool:
        names = [each.values[key], *[each.name, "+".join(each.seats)] * (key == STRATEGY)]
        return any(_comparable(name) in choices for name in names)

    if not any(key in each.values and fits(each) for each in results):
        stored = ", ".join(map(spelled, values_of(results, key)[:20]))
        raise BadInput(f"no stored result has {key}={quoted(wanted)}. They have: {stored}.")
    return [each for each in results if key not in each.values or fits(each)]


def _comparable(value: Any) -> object:
    """A number, or text without case, spaces and the marks of versions."""
    text = spelled(value)
    number = parse_number(text)
    return re.sub(r"@[0-9a-f]{6}|\s", "", text).lower() if number is None else float(number)
