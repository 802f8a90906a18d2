"""Lists the games that have results, and reads a game's part of the report."""

import time
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from parlour.games.contract import known_games
from parlour.reports import Section, SectionReader, drawings_of, terms_in
from parlour.results import SEARCHES, TOPICS, Selection, far_from_exact, findings_of, read_results
from parlour.results import shown_sql, summaries_of
from parlour.warehouse import Connection, Workspace, literal

_STALE_AFTER = 25
_TOPICS = {topic.title.lower(): topic for topic in TOPICS}
_VIEW_OF_KIND = {
    "simulate": "games",
    "tournament": "tournaments",
    "solve": "solves",
    "train": "trainings",
    "exploit": "counters",
    "playtest": "playtests",
    "tune": "searches",
}
_EVERY_GAME = "all-games"
"""Stands for the game of searches, whose trials do not say which it was."""
_COUNTS = f"""
    SELECT game, kind, count(*) FROM configs
    WHERE is_current AND (kind <> 'simulate' OR games > 0) GROUP BY ALL
    UNION ALL
    SELECT game, 'tournament', count(DISTINCT tournament_id) FROM standings
    WHERE is_current GROUP BY ALL
    UNION ALL
    SELECT '{_EVERY_GAME}', 'tune', count(DISTINCT study_id) FROM trials HAVING count(*) > 0
"""


@dataclass(frozen=True)
class Subject:
    """A game that has results."""

    name: str
    title: str
    about: str
    views: Mapping[str, int | None]
    """Its pages, by their names in an address, each with how many results it has."""


@dataclass(frozen=True)
class Drawn:
    """Some sections of the report, with their drawings and what they show."""

    sections: Sequence[tuple[Section, Sequence[Markup]]]
    findings: Sequence[str]
    warnings: Sequence[str]
    terms: Mapping[str, str]


def snapshot_version(workspace: Workspace) -> Hashable:
    """Brings the warehouse up to date, and returns a value that changes whenever it does."""
    read_results(workspace, lambda _: None)
    if not (workspace.is_writable and workspace.snapshot.exists()):
        return time.monotonic() // _STALE_AFTER
    state = workspace.snapshot.stat()
    return state.st_ino, state.st_mtime_ns


def stored_subjects(workspace: Workspace) -> dict[str, Subject]:
    counts = defaultdict[str, dict[str, int]](dict)
    for game, kind, count in read_results(workspace, lambda db: db.sql(_COUNTS).fetchall()):
        counts[game][kind] = count
    described = {name: (game.title, game.about) for name, game in known_games().items()}
    described[_EVERY_GAME] = SEARCHES.title, SEARCHES.about
    subjects = {}
    for name in (name for name in described if name in counts):
        own = counts[name]
        views: dict[str, int | None] = {v: own[k] for k, v in _VIEW_OF_KIND.items() if k in own}
        views |= {"report": None} if "games" in views else {}
        subjects[str(name)] = Subject(name, *described[name], views)
    return subjects


def read_drawn(workspace: Workspace, game: str, view: str) -> Drawn:
    """Reads one kind of a game's results. Its `report` is the section on its simulations."""
    kind = {view: kind for kind, view in _VIEW_OF_KIND.items()}.get(view, "simulate")
    condition = f"is_current AND game = {literal(game)} AND kind = {literal(kind)}"

    def read(connection: Connection) -> Drawn:
        rated = f"SELECT tournament_id FROM standings WHERE is_current AND game = {literal(game)}"
        ids = {
            "standings": _ids(connection, f"{rated} GROUP BY ALL ORDER BY min(rated_at)"),
            "trials": _ids(connection, "SELECT DISTINCT study_id FROM trials ORDER BY ALL"),
        }
        own = {t.view: ids[t.view] for v, t in _TOPICS.items() if v == view and t.view in ids}
        return drawn(connection, condition, own)

    return read_results(workspace, read)


def drawn(connection: Connection, condition: str, result_ids: Mapping[str, Sequence[str]]) -> Drawn:
    """Reads and draws the configurations that meet a condition in SQL, and those other results."""
    asked = f"SELECT config_id FROM main.configs WHERE {condition}"
    placed = f"LEFT JOIN ({shown_sql('configs', None)}) AS shown USING (config_id)"
    config_ids = _ids(connection, f"SELECT config_id FROM ({asked}) {placed} ORDER BY position")
    selection = Selection(config_ids, result_ids)
    reader = SectionReader(connection, selection, asked)
    sections = [
        *map(reader.of_topic, TOPICS),
        *map(reader.of_summary, summaries_of(connection, config_ids)),
    ]
    sections = [each for each in sections if each.sheets or each.plots]
    return Drawn(
        sections=[(each, drawings_of(each.plots, each.view)) for each in sections],
        findings=[each.text for each in findings_of(connection, selection)],
        warnings=far_from_exact(connection, config_ids),
        terms=terms_in([each.view for each in sections]),
    )


def _ids(connection: Connection, query: str) -> list[str]:
    return [each for (each,) in connection.sql(query).fetchall()]
