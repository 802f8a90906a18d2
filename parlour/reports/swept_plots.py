"""Plots pooled results against the keys in which they differ. No two are ever averaged."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parlour.base import BadInput, heading_of, is_number, spelled, with_margin
from parlour.games.contract import Chart, Figure, simulation_of
from parlour.reports.plots import MOST_SERIES, Plot, plot_from
from parlour.results import SEED, STRATEGY, Pooled, alike_but_for, swept_keys, values_of
from parlour.warehouse import literal

_MOST_IN_THE_REPORT = 6


@dataclass(frozen=True, kw_only=True)
class Question:
    """What to draw. With `down`, it is a heat map."""

    figure: Figure
    across: str
    down: str | None = None
    series: str | None = None
    panel: str | None = None


def plots_of_what_was_swept(results: Sequence[Pooled]) -> Iterator[Plot]:
    """A heat map if just two numbers were swept, and lines against each number."""
    if not results:
        return
    simulation = simulation_of(results[0].game)
    figure, drawn = simulation.main_figure, {chart.x.lower() for chart in simulation.charts}
    if figure.seat_metric:  # Among its own kind, a strategy wins or loses every game.
        results = [each for each in results if len(set(each.seats)) > 1]
    keys = [
        key for key in swept_keys(results) if len(max(alike_but_for(results, key), key=len)) > 1
    ]
    numbers = [key for key in keys if _is_numeric(results, key)]
    if len(numbers) == 2 and not drawn & {*numbers}:
        grids = [own for own in alike_but_for(results, *numbers) if _is_grid(own, numbers)]
        if grids:
            whole = [each for own in grids for each in own]
            yield plot_for(whole, Question(figure=figure, across=numbers[0], down=numbers[1]))
    is_a_choice = not numbers and not simulation.rivals
    for key in [k for k in (keys[:1] if is_a_choice else numbers) if k not in drawn][
        :_MOST_IN_THE_REPORT
    ]:
        lines = [each for own in alike_but_for(results, key) if own[1:] for each in own]
        yield plot_for(lines, Question(figure=figure, across=key))


def _is_numeric(results: Sequence[Pooled], key: str) -> bool:
    return all(map(is_number, values_of(results, key)))


def _is_grid(results: Sequence[Pooled], keys: Sequence[str]) -> bool:
    across, down = (len(values_of(results, key)) for key in keys)
    return min(across, down) > 1 and len(results) == across * down


def plot_for(results: Sequence[Pooled], question: Question) -> Plot:
    """Keys that the question does not name make the series and panels that it leaves free."""
    figure, axes = question.figure, list(filter(None, [question.across, question.down]))
    groups = alike_but_for(results, *axes)
    series, panels = _shared_out(groups, question)
    rows = []
    for group in groups:
        names = {"series": _name(group, series), "panel": _name(group, panels)}
        for each in group:
            found, place = each.estimate(figure), [_shown(results, each, key) for key in axes]
            if question.down:
                text = with_margin(found.value, found.margin)
                rows.append(
                    {"x": place[0], "y": place[1], "value": found.value, "text": text} | names
                )
            else:
                ends = (found.low, found.high) if found.margin < float("inf") else (None, None)
                rows.append(
                    {"x": place[0], "y": found.value, "low": ends[0], "high": ends[1]} | names
                )
    for column, key in zip("xy", axes, strict=False):
        if _is_numeric(results, key):
            rows.sort(key=lambda row, column=column: row[column])  # type: ignore[misc]
    return plot_from(_chart([each for own in groups for each in own], question), rows)


def _shared_out(
    groups: Sequence[Sequence[Pooled]], question: Question
) -> tuple[list[str], list[str]]:
    """The keys that name the series, and those that name the panels."""
    everything = [each for own in groups for each in own]
    series, panels = ([key] if key else [] for key in (question.series, question.panel))

    def count(keys: Sequence[str]) -> int:
        return len({_name(own, keys) for own in groups})

    drawn = (question.across, question.down, question.series, question.panel)
    for key in sorted(swept_keys(everything), key=lambda key: key != STRATEGY):
        if key in drawn or count([*series, *panels, key]) == count([*series, *panels]):
            continue
        has_room = question.panel or count([*series, key]) <= MOST_SERIES
        if not (question.series or question.down) and has_room:
            series.append(key)
        elif not question.panel:
            panels.append(key)
        else:
            some = list(map(spelled, values_of(everything, key)))
            raise BadInput(
                f"the results also differ in {key} ({', '.join(some[:8])}), and are not averaged. "
                f"Pick one, as with {key}={some[0]}."
            )
    return series, panels


def _name(group: Sequence[Pooled], keys: Sequence[str]) -> str:
    def word(key: str) -> str:
        values = values_of(group, key)
        value = spelled(values[0]) if len(values) == 1 else "default"
        return "" if not values else value if key == STRATEGY else f"{_short(key)}={value}"

    return " ".join(filter(None, map(word, keys)))


def _shown(results: Sequence[Pooled], one: Pooled, key: str) -> Any:
    """A number as it is, if all are numbers, and else as it is typed."""
    is_plain = is_number(one.values[key]) and all(is_number(r.values.get(key, 0)) for r in results)
    return one.values[key] if is_plain else spelled(one.values[key])


def _short(key: str) -> str:
    return key.removeprefix(f"{STRATEGY}.")


def _chart(results: Sequence[Pooled], question: Question) -> Chart:
    figure, simulation = question.figure, simulation_of(results[0].game)
    words, across = heading_of(figure.name).capitalize(), _short(question.across)
    swept, first = swept_keys(results), results[0]
    held: Mapping[str, Any] = {
        k: v for k, v in first.values.items() if k in first.named and k not in swept
    }
    seeds = max(len(each.seeds) for each in results)
    notes = [
        f"{'Higher' if figure.higher_is_better else 'Lower'} is better. Intervals are 95% ones.",
        f"With {_name(results, list(held))}." * bool(held),
        f"Up to {seeds:,} seeds are pooled in a point." * (seeds > 1),
        "The figure is that of the first seat's strategy." * simulation.rivals,
    ]
    down = question.down and _short(question.down)
    return Chart(
        title=f"{words} by {across} and {down}" if down else f"{words} against {across}",
        kind="heat" if down else "lines",
        sql=_sql(first.game, question),
        x=across,
        y=down or words,
        value=words,
        caption=" ".join(filter(None, notes)),
    )


def _sql(game: str, question: Question) -> str:
    """The rows behind a plot, each seed by itself."""

    def value(key: str) -> str:
        if key in (STRATEGY, SEED):
            return key
        name = re.sub(r"\W", "", _short(key))
        paths = [f"$.strategy.{name}", f"$.seats[*].{name}"]
        own = f"coalesce(params ->> {literal(paths[0])}, (params ->> {literal(paths[1])})[1])"
        return own if key != _short(key) else f"(params ->> {literal('$.' + name)})"

    name, main_row = question.figure.name, simulation_of(game).main_row
    y = f"{value(question.down)} AS y, {name} AS value" if question.down else f"{name} AS y"
    return f"""
SELECT label, {value(question.across)} AS x, {y},
    {name}_ci_low AS low, {name}_ci_high AS high
FROM {game}_summary
WHERE is_current AND x IS NOT NULL{f" AND {main_row}" if main_row else ""}
ORDER BY label
"""
