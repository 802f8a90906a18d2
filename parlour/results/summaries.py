"""Reads the tables of each game's summary, and of the solves'."""

from collections.abc import Sequence

from parlour.base import Sheet, sheet_of
from parlour.results.game_catalog import Summary, summaries
from parlour.results.selection import shown_sql
from parlour.warehouse import Connection


def sheets_of(
    connection: Connection, summary: Summary, config_ids: Sequence[str] | None
) -> list[Sheet]:
    found = []
    shown = shown_sql(summary.view, config_ids)
    for printout in summary.printouts:
        rows = connection.execute(f"WITH shown AS ({shown}) FROM ({printout.sql})")
        columns = [column[0] for column in rows.description]
        found.append(sheet_of(printout.title, columns, rows.fetchall()))
    return [sheet.without_empty_columns() for sheet in found if sheet.rows]


def summaries_of(connection: Connection, config_ids: Sequence[str] | None) -> list[Summary]:
    """The summaries that those configurations appear in, in the order of their first."""
    found = connection.sql(f"""
        SELECT kind, game FROM ({shown_sql("configs", config_ids)})
        GROUP BY ALL ORDER BY min(position)
    """).fetchall()
    known = {
        each.view: each for each in summaries([game for kind, game in found if kind == "solve"])
    }
    views = dict.fromkeys(f"{game if kind == 'simulate' else kind}_summary" for kind, game in found)
    return [known[view] for view in views if view in known]
