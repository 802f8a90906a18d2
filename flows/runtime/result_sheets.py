"""Reads from the warehouse the tables that a run ends with."""

from collections.abc import Sequence
from dataclasses import replace

from parlour.base import Sheet, sheet_of
from parlour.flows.runtime.game_catalog import Summary, catalog, summaries
from parlour.flows.runtime.standings import ranking_sheets, rankings
from parlour.warehouse import Connection, Workspace, identifier, literal, reading


def sheets(
    workspace: Workspace,
    config_ids: Sequence[str] | None = None,
    tournament_ids: Sequence[str] | None = None,
    *,
    is_brief: bool = False,
) -> list[Sheet]:
    """The tables of some configurations and tournaments, in order, or of all that are current."""

    def read(connection: Connection) -> list[Sheet]:
        found = []
        for summary in summaries_of(connection, config_ids):
            own = sheets_of(connection, summary, config_ids)
            found += [replace(each, note=summary.about) for each in own[:1]] if is_brief else own
        ranked = rankings(connection, tournament_ids)
        return found + [sheet for each in ranked for sheet in ranking_sheets(connection, each)]

    return reading(workspace, catalog(), read)


def sheets_of(
    connection: Connection, summary: Summary, config_ids: Sequence[str] | None
) -> list[Sheet]:
    found = []
    shown = shown_sql(summary.view, config_ids)
    for printout in summary.printouts:
        rows = connection.execute(f"WITH shown AS ({shown}) FROM ({printout.sql})")
        columns = [column[0] for column in rows.description]
        found.append(sheet_of(printout.title, columns, rows.fetchall()))
    return [sheet for sheet in found if sheet.rows]


def summaries_of(connection: Connection, config_ids: Sequence[str] | None) -> list[Summary]:
    """The summaries that those configurations appear in, in the order of their first."""
    views = connection.sql(f"""
        SELECT CASE kind WHEN 'simulate' THEN game ELSE kind END || '_summary'
        FROM ({shown_sql("configs", config_ids)}) GROUP BY ALL ORDER BY min(position)
    """).fetchall()
    known = {summary.view: summary for summary in summaries()}
    return [known[view] for (view,) in views if view in known]


def shown_sql(view: str, config_ids: Sequence[str] | None) -> str:
    """A view's rows for the configurations at hand, with their `position`."""
    if config_ids is None:
        places = """
            SELECT config_id, row_number() OVER (ORDER BY min((started_at, position))) AS position
            FROM configs LEFT JOIN run_configs USING (config_id) LEFT JOIN runs USING (run_id)
            WHERE is_current GROUP BY config_id
        """
    else:
        listed = f"string_split({literal(','.join(config_ids))}, ',')"
        places = f"FROM unnest({listed}) WITH ORDINALITY AS listed(config_id, position)"
    return f"FROM {identifier(view)} JOIN ({places}) USING (config_id)"
