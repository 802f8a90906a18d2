"""Reads from the warehouse all that the page shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from parlour.base import Sheet, sheet_of
from parlour.games.contract import Chart, all_games, game_named, simulation_of
from parlour.reports.charts_of_solves import solve_charts
from parlour.reports.charts_of_swept_numbers import swept_plots
from parlour.reports.plots import Plot, plot_of
from parlour.reports.terms import terms_in
from parlour.results import (
    TOPICS,
    Change,
    Selection,
    Summary,
    changes_since,
    far_from_exact,
    findings_of,
    sheets_of,
    summaries_of,
)
from parlour.warehouse import KILLED, Connection, literal

_MOST_SWEPT = 6

_RUNS = """
SELECT strftime(started_at AT TIME ZONE 'UTC', '%Y-%m-%d %H:%M') AS "started (UTC)", sweep, status,
    CAST(to_seconds(round(epoch(finished_at - started_at))) AS VARCHAR) AS took,
    configurations, failures AS failed, games_played
FROM runs ORDER BY started_at DESC
"""

# A configuration has failed if its latest run says so. A run's own error repeats those, if any.
_FAILURES = """
WITH latest AS (
    SELECT DISTINCT ON (config_id) config_id, asked.error, started_at
    FROM run_configs AS asked JOIN runs USING (run_id) ORDER BY config_id, started_at DESC
)
SELECT game || ' ' || label AS what, error, started_at
FROM latest JOIN configs USING (config_id) WHERE error IS NOT NULL AND is_current
UNION ALL
SELECT 'The run of ' || sweep, error, started_at FROM runs
QUALIFY started_at = max(started_at) OVER (PARTITION BY sweep)
    AND status = 'failed' AND coalesce(failures, 0) = 0
ORDER BY started_at DESC, what
"""

_WEEK = 7 * 24 * 3600
_ALARMS = f"""
SELECT run_id, sweep, epoch(started_at), error FROM runs WHERE status <> 'running'
QUALIFY started_at = max(started_at) OVER (PARTITION BY sweep)
    AND epoch(started_at) > epoch(max(started_at) OVER ()) - {_WEEK}
    AND (status = 'failed' OR error = {literal(KILLED)})
ORDER BY started_at DESC
"""

_TOTALS = """
SELECT count(*) FILTER (is_current),
    coalesce(sum(games) FILTER (is_current AND kind <> 'train'), 0),
    count(*) FILTER (NOT is_current)
FROM configs
"""


@dataclass(frozen=True)
class Section:
    view: str
    title: str
    about: str
    plots: Sequence[Plot]
    sheets: Sequence[Sheet]


@dataclass(frozen=True)
class Contents:
    configurations: int
    games: int
    outdated: int
    alarms: Sequence[Change]
    """The sweeps whose latest run failed or was killed."""
    changes: Sequence[Change]
    """Those of the week up to the latest run, the latest run's first."""
    findings: Sequence[str]
    warnings: Sequence[str]
    terms: Mapping[str, str]
    runs: Sheet
    failures: Sequence[tuple[str, str]]
    sections: Sequence[Section]


def read_contents(connection: Connection) -> Contents:
    [(configurations, games, outdated)] = connection.sql(_TOTALS).fetchall()
    runs = connection.sql(_RUNS)
    sections = [
        Section(
            t.view,
            t.title,
            t.about,
            _plots(connection, t.charts),
            t.sheets(connection, Selection()),
        )
        for t in TOPICS
    ]
    sections += [_section(connection, summary) for summary in summaries_of(connection, None)]
    sections = [section for section in sections if section.sheets or section.plots]
    return Contents(
        configurations=configurations,
        games=games,
        outdated=outdated,
        alarms=[
            Change(run_id, sweep, datetime.fromtimestamp(time, UTC), error)
            for run_id, sweep, time, error in connection.sql(_ALARMS).fetchall()
        ],
        changes=_latest_changes(connection),
        findings=[each.text for each in findings_of(connection, Selection())],
        warnings=far_from_exact(connection, None),
        terms=terms_in([section.view for section in sections]),
        runs=sheet_of("", runs.columns, runs.fetchall()),
        failures=[(what, error or "") for what, error, _ in connection.sql(_FAILURES).fetchall()],
        sections=sections,
    )


def _latest_changes(connection: Connection) -> list[Change]:
    [(latest,)] = connection.sql("SELECT epoch(max(started_at)) FROM runs").fetchall()
    changes = changes_since(connection, datetime.fromtimestamp((latest or _WEEK) - _WEEK, UTC))
    return sorted(changes, key=lambda change: change.time, reverse=True)


def _plots(connection: Connection, charts: Iterable[Chart]) -> list[Plot]:
    return [plot for chart in charts if (plot := plot_of(connection, chart))]


def _section(connection: Connection, summary: Summary) -> Section:
    name = summary.view.removesuffix("_summary")
    swept: list[Plot] = []
    about = summary.about
    if name == "solve":
        own = [c for game in all_games().values() if game.solving for c in game.solving.charts]
        title, charts = "Solves", (*own, *solve_charts(connection))
        solved = connection.sql(
            "SELECT DISTINCT game FROM solve_summary WHERE is_current"
        ).fetchall()
        games = [game for game in all_games().values() if (game.name,) in solved and game.about]
        about = " ".join([summary.about, *(f"{game.title}: {game.about}" for game in games)])
    else:
        title, charts = game_named(name).title, simulation_of(name).charts
        swept = list(islice(swept_plots(connection, name, simulation_of(name)), _MOST_SWEPT))
    plots = _plots(connection, charts)
    return Section(
        summary.view, title, about, [*plots, *swept], sheets_of(connection, summary, None)
    )
