"""Reads searches of strategies' parameters from the warehouse, as a table and sentences."""

from dataclasses import replace
from typing import Any

from parlour.base import Sheet, counted, heading_of, sheet_of
from parlour.games.contract import all_games, game_named, simulation_of
from parlour.results.comparisons import verdict
from parlour.results.game_catalog import simulated_game
from parlour.results.selection import Finding, Selection, Topic, place_sql
from parlour.tasks import rules_in_label
from parlour.warehouse import Connection, literal, named_rows
from parlour.warehouse.views import paired_sql

_MOST_FINDINGS, _MOST_VERDICTS = 5, 5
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
    query = f"""
        SELECT study_id, game, strategy, metric, count(*) AS trials,
            first({trial} ORDER BY value, trial) AS lowest,
            first({trial} ORDER BY value DESC, trial) AS highest
        FROM ({_rows_sql(selection)}) LEFT JOIN runs USING (run_id)
        WHERE {"study_id NOT IN (" + outdated + ")" if selection.result_ids is None else "true"}
        GROUP BY study_id, game, strategy, metric ORDER BY max(started_at), study_id
    """
    studies = []
    for row in named_rows(connection, query):
        simulation = game.simulation if (game := all_games().get(row["game"])) else None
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
            SELECT position, config_a AS id_a, config_b AS id_b FROM _stored.search_finals()
            WHERE study_id = {literal(study["study_id"])} AND trials = {study["trials"]}
        )
        SELECT paired.*, label, seats FROM asked JOIN ({paired}) paired USING (id_a, id_b)
        JOIN configs ON config_id = id_b WHERE pairs > 0 ORDER BY position
        """,
    )
    found = (
        f"{game_named(game).title}: the best of {counted(study['trials'], 'trial')} of "
        f"{study['strategy']} is {study['best']['label']}."
    )
    if not rows:
        return f"{found} It has not been judged on fresh deals: run the search again for that."
    verdicts = [
        f"{rules_in_label(row['label'], row['seats'])}: ".removeprefix(": ")
        + verdict(figure, row, "The default", "The winner")
        for row in rows[:_MOST_VERDICTS]
    ]
    more = [f"And {len(rows) - _MOST_VERDICTS:,} more."] if rows[_MOST_VERDICTS:] else []
    against = "Against the defaults, on deals that the search never saw:"
    return "\n".join([f"{found} {against}", *verdicts, *more])


SEARCHES = Topic(
    view="trials",
    title="Searches",
    about="A search tries values of a strategy's parameters, and tests the best on fresh deals.",
    rows_sql=_rows_sql,
    sheets=_sheets,
    findings=_findings,
)
