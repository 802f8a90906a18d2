"""Reads from the warehouse all that the page shows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from parlour.base import Sheet, sheet_of
from parlour.games.contract import Chart, all_games, game_named, simulation_of
from parlour.reports.charts_of_solves import solve_charts
from parlour.reports.plots import Plot, plot_of
from parlour.reports.swept_plots import plots_of_what_was_swept
from parlour.reports.terms import terms_in
from parlour.results import TOPICS, Change, Selection, Summary, Topic, changes_since
from parlour.results import far_from_exact, findings_of, read_pooled, selection_of_run, sheets_of
from parlour.results import shown_sql, summaries_of
from parlour.warehouse import KILLED, Connection, literal

_RUNS = """
SELECT strftime(started_at AT TIME ZONE 'UTC', '%Y-%m-%d %H:%M') AS "started (UTC)", sweep, status,
    CAST(to_seconds(round(epoch(finished_at - started_at))) AS VARCHAR) AS took,
    configurations, failures AS failed, games_played
FROM runs WHERE {} ORDER BY started_at DESC
"""

# A configuration has failed if its latest run says so. A run's own error repeats those, if any.
_FAILURES = """
WITH latest AS (
    SELECT DISTINCT ON (config_id) config_id, asked.error, started_at
    FROM run_configs AS asked JOIN runs USING (run_id) WHERE {0} ORDER BY config_id, started_at DESC
)
SELECT game || ' ' || label AS what, error, started_at
FROM latest JOIN configs USING (config_id) WHERE error IS NOT NULL AND is_current
UNION ALL
SELECT 'The run of ' || sweep, error, started_at FROM runs WHERE {0}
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
SELECT count(*), coalesce(sum(games) FILTER (kind <> 'train'), 0),
    (SELECT count(*) FROM configs WHERE NOT is_current)
FROM ({})
"""
_VIEWS_OF_CONFIGURATIONS = """
SELECT table_name FROM duckdb_columns() WHERE schema_name = 'main'
    AND column_name IN ('config_id', 'is_current')
GROUP BY ALL HAVING count(*) = 2 ORDER BY ALL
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
    run: str | None
    """The one run that it is of, if it is not of the whole workspace."""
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


def read_contents(connection: Connection, run: str | None = None) -> Contents:
    run, selection = (None, Selection()) if run is None else selection_of_run(connection, run)
    its = f"run_id = {literal(run)}" if run else "true"
    asked = f"SELECT config_id FROM main.run_configs WHERE {its}" if run else None
    reader = SectionReader(connection, selection, asked)
    totals = _TOTALS.format(shown_sql("configs", selection.config_ids))
    [(configurations, games, outdated)] = connection.sql(totals).fetchall()
    runs = connection.sql(_RUNS.format(its))
    sections = [*map(reader.of_topic, TOPICS)]
    sections += map(reader.of_summary, summaries_of(connection, selection.config_ids))
    sections = [section for section in sections if section.sheets or section.plots]
    alarms = connection.sql(_ALARMS).fetchall()
    return Contents(
        run=run,
        configurations=configurations,
        games=games,
        outdated=0 if run else outdated,
        alarms=[
            Change(run_id, sweep, datetime.fromtimestamp(time, UTC), error)
            for run_id, sweep, time, error in alarms
            if run in (None, run_id)
        ],
        changes=[each for each in latest_changes(connection) if run in (None, each.run_id)],
        findings=[each.text for each in findings_of(connection, selection)],
        warnings=far_from_exact(connection, selection.config_ids),
        terms=terms_in([section.view for section in sections]),
        runs=sheet_of("", runs.columns, runs.fetchall()),
        failures=read_failures(connection, its),
        sections=sections,
    )


def read_failures(connection: Connection, condition: str = "true") -> list[tuple[str, str]]:
    """Returns what still fails, and why, among the runs that meet a condition in SQL."""
    failures = connection.sql(_FAILURES.format(condition)).fetchall()
    return [(what, error or "") for what, error, _ in failures]


def latest_changes(connection: Connection) -> list[Change]:
    """Returns those of the week up to the latest run, the latest run's first."""
    [(latest,)] = connection.sql("SELECT epoch(max(started_at)) FROM runs").fetchall()
    changes = changes_since(connection, datetime.fromtimestamp((latest or _WEEK) - _WEEK, UTC))
    return sorted(changes, key=lambda change: change.time, reverse=True)


@dataclass(frozen=True)
class SectionReader:
    """Reads the tables and plots of some results."""

    connection: Connection
    selection: Selection
    asked: str | None
    """A query for the ids of the selection's configurations, unless it is all that are current."""

    def of_topic(self, topic: Topic) -> Section:
        sheets = topic.sheets(self.connection, self.selection)
        return Section(topic.view, topic.title, topic.about, self._plots(topic.charts), sheets)

    def of_summary(self, summary: Summary) -> Section:
        """A game's section leads with what was swept."""
        name, config_ids = summary.view.removesuffix("_summary"), self.selection.config_ids
        sheets = sheets_of(self.connection, summary, config_ids)
        if name != "solve":
            swept = plots_of_what_was_swept(read_pooled(self.connection, name, config_ids))
            plots = [replace(plot, chart=self._narrowed(plot.chart)) for plot in swept]
            plots += self._plots(simulation_of(name).charts)
            return Section(summary.view, game_named(name).title, summary.about, plots, sheets)
        shown = shown_sql("solve_summary", config_ids)
        solved = self.connection.sql(f"SELECT DISTINCT game FROM ({shown})").fetchall()
        games = [game for game in all_games().values() if (game.name,) in solved]
        charts = [chart for game in games if game.solving for chart in game.solving.charts]
        about = " ".join([summary.about, *(f"{g.title}: {g.about}" for g in games if g.about)])
        plots = self._plots([*charts, *solve_charts(self.connection, config_ids)])
        return Section(summary.view, "Solves", about, plots, sheets)

    def _plots(self, charts: Iterable[Chart]) -> list[Plot]:
        return list(filter(None, (plot_of(self.connection, self._narrowed(c)) for c in charts)))

    def _narrowed(self, chart: Chart) -> Chart:
        """Has the views that a chart's query reads hold just the asked rows, as current."""
        if not self.asked:
            return chart
        views = self.connection.sql(_VIEWS_OF_CONFIGURATIONS).fetchall()
        own = [
            f"{view} AS (\n    SELECT * REPLACE (true AS is_current) FROM main.{view}\n"
            f"    WHERE config_id IN ({self.asked})\n)"
            for (view,) in views
            if re.search(rf"\b{view}\b", chart.sql)
        ]
        return replace(chart, sql=f"WITH {', '.join(own)}\nFROM ({chart.sql})") if own else chart
