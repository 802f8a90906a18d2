"""All that is shown of some results: their tables, and what they say in words."""

from dataclasses import replace

from parlour.base import Sheet
from parlour.results.counters import COUNTERS
from parlour.results.findings import findings_by_game
from parlour.results.playtests import PLAYTESTS
from parlour.results.searches import SEARCHES
from parlour.results.selection import Finding, Selection, shown_sql
from parlour.results.standings import TOURNAMENTS
from parlour.results.summaries import sheets_of, summaries_of
from parlour.results.trainings import TRAININGS
from parlour.warehouse import Connection, literal

TOPICS = (TOURNAMENTS, SEARCHES, TRAININGS, COUNTERS, PLAYTESTS)
_NO_ROWS = "SELECT '' AS config_id WHERE false"


def sheets(connection: Connection, selection: Selection, *, is_brief: bool = False) -> list[Sheet]:
    """If brief, each summary has only its first table."""
    found = []
    for summary in summaries_of(connection, selection.config_ids):
        own = sheets_of(connection, summary, selection.config_ids)
        found += [replace(each, note=summary.about) for each in own[:1]] if is_brief else own
    return found + [sheet for topic in TOPICS for sheet in topic.sheets(connection, selection)]


def findings_of(connection: Connection, selection: Selection) -> list[Finding]:
    own = [finding for topic in TOPICS for finding in topic.findings(connection, selection)]
    return own + findings_by_game(connection, selection.config_ids)


def views_shown(connection: Connection, selection: Selection) -> dict[str, str]:
    """For each view that has any of these results, the query for their rows."""
    rows = "SELECT * EXCLUDE position FROM ({}) ORDER BY position, COLUMNS(*)"
    views = (summary.view for summary in summaries_of(connection, selection.config_ids))
    own = {topic.view: topic.rows_sql(selection) for topic in TOPICS}
    return {view: rows.format(shown_sql(view, selection.config_ids)) for view in views} | {
        view: query for view, query in own.items() if connection.sql(query).limit(1).fetchall()
    }


def rows_sql(connection: Connection, selection: Selection) -> str:
    """All those rows as one table, in which the column `view` says where each is from."""
    parts = [
        f"SELECT {literal(view)} AS view, * FROM ({query})"
        for view, query in views_shown(connection, selection).items()
    ]
    return " UNION ALL BY NAME ".join(parts) or _NO_ROWS


def first_view_sql(connection: Connection, selection: Selection) -> str:
    """The rows of a single block's own view. Any solves that it needed come after that."""
    return next(iter(views_shown(connection, selection).values()), _NO_ROWS)
