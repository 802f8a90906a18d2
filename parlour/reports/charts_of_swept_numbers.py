"""Finds the numbers that have been swept, and charts a game's main figure against each."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from parlour.base import heading_of, is_number
from parlour.games.contract import Chart, Simulation
from parlour.reports.plots import Plot, plot_of
from parlour.warehouse import Connection, literal

# A label names all that is not at its default. So with the swept value taken out, it names a line.
_AGAINST = r"""
WITH swept AS (
    SELECT *, params ->> '{path}' AS setting
    FROM {game}_summary
    WHERE is_current{main_row}
)
SELECT trim(regexp_replace(
        regexp_replace(label, '\b{key}=' || regexp_escape(setting) || '\b,? ?', '', 'g'),
        '\(\)|, (\))', '\1', 'g'
    )) AS series,
    TRY_CAST(setting AS DOUBLE) AS x, {figure} AS y,
    {figure}_ci_low AS low, {figure}_ci_high AS high
FROM swept
WHERE x IS NOT NULL
QUALIFY count(DISTINCT x) OVER (PARTITION BY series) > 1
ORDER BY count(*) OVER (PARTITION BY series) DESC, {best}(y) OVER (PARTITION BY series){order},
    series, x
"""


def swept_plots(connection: Connection, game: str, simulation: Simulation[Any]) -> Iterator[Plot]:
    """A plot for each number that has been swept. The most finely swept come first."""
    stored = connection.sql(f"""
        SELECT params FROM configs
        WHERE is_current AND kind = 'simulate' AND game = {literal(game)} AND games > 0
    """).fetchall()
    # A default that depends on the players differs between configurations, but is in no label.
    labels = connection.sql(f"""
        SELECT DISTINCT unnest(regexp_extract_all(label, '(\\w+)=', 1)) FROM configs
        WHERE is_current AND game = {literal(game)}
    """).fetchall()
    named = {key for (key,) in labels} - {"players"}
    values = defaultdict(set)
    for (params,) in stored:
        for path, key, value in _numbers(json.loads(params)):
            values[path, key].add(value)
    seen = []
    for path, key in sorted(values, key=lambda each: (-len(values[each]), each)):
        if key in named and len(values[path, key]) > 1:
            plot = plot_of(connection, _chart(game, simulation, path, key))
            # Seats that are swept together would each give the same figure.
            if plot and plot.panels not in seen:
                seen.append(plot.panels)
                yield plot


def _numbers(params: Mapping[str, Any]) -> Iterator[tuple[str, str, float]]:
    """The numbers in `params`, with JSON path and key. Only a plain name is let into the SQL."""
    holders = {"$": params, "$.strategy": params.get("strategy", {})}
    holders.update({f"$.seats[{n}]": seat for n, seat in enumerate(params.get("seats", []))})
    for place, holder in holders.items():
        for key, value in holder.items():
            if is_number(value) and re.fullmatch(r"\w+", key, re.ASCII):
                yield f"{place}.{key}", key, value


def _chart(game: str, simulation: Simulation[Any], path: str, key: str) -> Chart:
    figure = simulation.main_figure
    words = heading_of(figure.name).capitalize()
    seat = re.search(r"\[(\d+)\]", path)
    better = "Higher" if figure.higher_is_better else "Lower"
    whose = " The figure is that of the first seat's strategy." if simulation.rivals else ""
    return Chart(
        title=f"{words} against {key}" + (f" in seat {seat[1]}" if seat else ""),
        kind="lines",
        sql=_AGAINST.format(
            game=game,
            path=path,
            key=key,
            main_row=f" AND {simulation.main_row}" if simulation.main_row else "",
            figure=figure.name,
            best="max" if figure.higher_is_better else "min",
            order=" DESC" if figure.higher_is_better else "",
        ),
        x=key,
        y=words,
        caption=f"{better} is better. Bands are 95% intervals.{whose}",
    )
