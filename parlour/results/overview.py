"""All that is shown of some results: their tables, and what they say in words."""

from dataclasses import replace

from parlour.base import Sheet
from parlour.results.counters import COUNTERS
from parlour.results.findings import findings_by_game
from parlour.results.searches import SEARCHES
from parlour.results.selection import Finding, Selection
from parlour.results.standings import TOURNAMENTS
from parlour.results.summaries import sheets_of, summaries_of
from parlour.results.trainings import TRAININGS
from parlour.warehouse import Connection

TOPICS = (TOURNAMENTS, SEARCHES, TRAININGS, COUNTERS)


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
