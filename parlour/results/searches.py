"""Reads searches of strategies' parameters from the warehouse, as a table and sentences."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from parlour.base import Sheet, counted, heading_of, sheet_of
from parlour.games.contract import Figure, game_named, known_games, simulation_of
from parlour.results.comparisons import compared_rows, exact_difference_sql, lead_of_b, verdict
from parlour.results.game_catalog import simulated_game
from parlour.results.selection import Finding, Selection, Topic, place_sql
from parlour.tasks import rules_in_label
from parlour.warehouse import Connection, Workspace, literal, named_rows
from parlour.warehouse.views import paired_sql

if TYPE_CHECKING:
    from parlour.tasks.tuning import Study

_MOST_FINDINGS, _MOST_VERDICTS = 5, 5
_NOT_BETTER = "The candidate is not shown to be better, so the winner is the strategy as given."
_FLATTERED = "The best trial's figure flatters it, as it was picked on the deals that gave it."


def _rows_sql(selection: Selection) -> str:
    if (study_ids := selection.ids_in("trials")) is None:
        return "FROM trials"
    place = place_sql("study_id", study_ids)
    return f"FROM trials WHERE {place} > 0 ORDER BY {place}, trial"


def _studies(connection: Connection, selection: Selection) -> list[dict[str, Any]]:
    """A row for each search, the latest last, with its `figure` and its `best` trial."""
    if selection.ids_in("trials") == ():
        return []
    outdated = """
        SELECT study_id FROM _stored.search_finals() JOIN configs ON config_id = config_b
        WHERE NOT is_current
    """
    trial = "struct_pack(label, value)"
    # Only trials on the same deals can be ranked.
    latest = "arg_max(seed, trial) OVER (PARTITION BY study_id)"
    query = f"""
        SELECT study_id, game, strategy, metric, count(*) AS trials,
            first({trial} ORDER BY is_latest DESC, value, trial) AS lowest,
            first({trial} ORDER BY is_latest DESC, value DESC, trial) AS highest
        FROM (SELECT *, seed = {latest} AS is_latest FROM ({_rows_sql(selection)}))
        LEFT JOIN runs USING (run_id)
        WHERE {"study_id NOT IN (" + outdated + ")" if selection.result_ids is None else "true"}
        GROUP BY study_id, game, strategy, metric ORDER BY max(started_at), study_id
    """
    studies = []
    for row in named_rows(connection, query):
        simulation = game.simulation if (game := known_games().get(row["game"])) else None
        for figure in simulation.figures if simulation else ():
            if figure.name == row["metric"]:
                best = row["highest" if figure.higher_is_better else "lowest"]
                studies.append(row | {"figure": figure, "best": best})
    return studies


def _sheets(connection: Connection, selection: Selection) -> list[Sheet]:
    rows = [
        (s["game"], s["best"]["label"], s["trials"], heading_of(s["metric"]), s["best"]["value"])
        for s in _studies(connection, selection)
    ]
    sheet = sheet_of("Searches", ["game", "best_trial", "trials", "figure", "value"], rows)
    return [replace(sheet, note=_FLATTERED)] if rows else []


def _findings(connection: Connection, selection: Selection) -> list[Finding]:
    latest = _studies(connection, selection)[-_MOST_FINDINGS:]
    return [Finding(_in_words(connection, study)) for study in latest]


def _in_words(connection: Connection, study: dict[str, Any]) -> str:
    game, figure = study["game"], study["figure"]
    paired = paired_sql([simulated_game(game, simulation_of(game))], literal(figure.name))
    rows = named_rows(
        connection,
        f"""
        WITH asked AS (
            SELECT position, candidate, config_a AS id_a, config_b AS id_b
            FROM _stored.search_finals()
            WHERE study_id = {literal(study["study_id"])} AND trials = {study["trials"]}
        )
        SELECT paired.*, candidate, label, seats, {exact_difference_sql(figure)}
        FROM asked JOIN ({paired}) paired USING (id_a, id_b)
        JOIN configs ON config_id = id_b WHERE pairs > 0 ORDER BY position
        """,
    )
    title, trials = game_named(game).title, counted(study["trials"], "trial")
    candidate = (rows and rows[0]["candidate"]) or study["best"]["label"]
    found = f"{title}: the best of {trials} of {study['strategy']} is {candidate}."
    if not rows:
        return f"{found} It has not been judged on fresh deals: run the search again for that."
    verdicts = [
        f"{rules_in_label(row['label'], row['seats'])}: ".removeprefix(": ")
        + verdict(figure, row, *_names(figure, rows))
        for row in rows[:_MOST_VERDICTS]
    ]
    more = [f"And {len(rows) - _MOST_VERDICTS:,} more."] if rows[_MOST_VERDICTS:] else []
    against = "Against the strategy as given, on deals that the search never saw:"
    kept = [] if _is_shown_better(figure, rows) else [_NOT_BETTER]
    return "\n".join([f"{found} {against}", *verdicts, *more, *kept])


class SearchResult(NamedTuple):
    winner: str
    """As `strategy=` takes it."""
    verdicts: list[tuple[dict[str, Any], str]]
    """For each set of rules, its row of `compare_sql` and that in words."""


def search_result(workspace: Workspace, study: Study) -> SearchResult:
    """Names the winner: the strategy as given, unless the candidate is shown to be better."""
    figure, pairs = study.space.contest.figure, study.final.pairs if study.final else ()
    rows = compared_rows(workspace, figure, pairs)
    if not rows:
        return SearchResult(study.space.strategy, [])
    verdicts = [(row, verdict(figure, row, *_names(figure, rows))) for row in rows]
    if _is_shown_better(figure, rows):
        return SearchResult(study.candidate, verdicts)
    verdicts[-1] = rows[-1], f"{verdicts[-1][1]} {_NOT_BETTER}"
    return SearchResult(study.space.strategy, verdicts)


def _is_shown_better(figure: Figure, rows: Sequence[dict[str, Any]]) -> bool:
    return lead_of_b(figure, rows).is_clear()


def _names(figure: Figure, rows: Sequence[dict[str, Any]]) -> tuple[str, str]:
    return "The default", "The winner" if _is_shown_better(figure, rows) else "The candidate"


SEARCHES = Topic(
    view="trials",
    title="Searches",
    about="A search tries values of a strategy's parameters, and tests the best on fresh deals.",
    rows_sql=_rows_sql,
    sheets=_sheets,
    findings=_findings,
)
