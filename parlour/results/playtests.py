"""Reads playtests from the warehouse, as tables and a chart."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from parlour.base import Sheet, ordinal, sheet_of
from parlour.games.contract import Chart, known_games, simulation_of
from parlour.results.findings_of_playtests import findings_of_playtests
from parlour.results.game_catalog import simulated_game
from parlour.results.selection import Finding, Selection, Topic, shown_sql
from parlour.tasks.keys import titled
from parlour.warehouse import Connection, named_rows
from parlour.warehouse.views import PLAYTEST_COLUMNS, shared_options

_ENDS = ("", "_ci_low", "_ci_high")
_SOURCE = re.compile(r" source=(\w+)")

_PLACES = Chart(
    title="How often each place in the order of play wins",
    kind="dots",
    sql="""
SELECT game || ' ' || label AS panel, 'place ' || place AS y, win_pct AS x,
    win_pct_ci_low AS low, win_pct_ci_high AS high, fair_pct AS mark
FROM playtest_places WHERE is_current
ORDER BY games DESC, panel, place
""",
    x="Win %",
    y="Order of play",
    value="win %, with the 95% interval",
    mark="fair %",
)


def playtests_sql(game: str, selection: Selection) -> str:
    """Gives the query for one game's rows of `playtests`, with no other game's options."""
    own = {game: simulated_game(game, simulation_of(game)).options}
    columns = [*shared_options(own, PLAYTEST_COLUMNS)[0], *PLAYTEST_COLUMNS]
    return f"""
        SELECT config_id, game, label, strategy, {", ".join(columns)},
            seed, params, revision, is_current
        FROM ({_rows_sql(selection)})
    """


def _rows_sql(selection: Selection) -> str:
    shown = shown_sql("playtests", selection.config_ids)
    return f"SELECT * EXCLUDE position FROM ({shown}) ORDER BY position"


def _rows(connection: Connection, selection: Selection) -> list[dict[str, Any]]:
    """Gives the playtests of known games, each with its rows of `playtest_places` as `places`."""
    asked = shown_sql("configs", selection.config_ids)
    if not connection.sql(f"FROM ({asked}) WHERE kind = 'playtest' LIMIT 1").fetchall():
        return []  # Most runs have none, and the views take a moment to plan.
    places, shown = defaultdict(list), shown_sql("playtest_places", selection.config_ids)
    for row in named_rows(connection, f"{shown} ORDER BY place"):
        places[row["config_id"]].append(row)
    rows = named_rows(connection, _rows_sql(selection))
    return [r | {"places": places[r["config_id"]]} for r in rows if r["game"] in known_games()]


def _sheets(connection: Connection, selection: Selection) -> list[Sheet]:
    by_title = defaultdict(list)
    for row in _rows(connection, selection):
        title, label = titled(row["game"], row["label"], json.loads(row["params"]))
        by_title[title].append(row | {"label": label})
    return [sheet for title, rows in by_title.items() for sheet in _sheets_of_game(title, rows)]


def _sheets_of_game(title: str, rows: Sequence[Mapping[str, Any]]) -> list[Sheet]:
    """Payoffs are shown only where they say more than wins do, and a file's mark if it differs."""
    if len({mark for row in rows for mark in _SOURCE.findall(row["label"])}) == 1:
        rows = [{**row, "label": _SOURCE.sub("", row["label"])} for row in rows]
    rivals = [row for row in rows if row["places"]]
    teams = [row for row in rows if not row["places"]]
    has_stakes = any(row["has_stakes"] for row in rivals)
    fairness = ["first_mover_win_pct", "fair_pct", *["first_mover_gain"] * has_stakes]
    skill = ["skill_win_pct", *["skill_gain"] * has_stakes]
    length = ["draw_pct", "mean_moves", "moves_p95", "mean_choices"]
    sheets = [
        _sheet(f"{title}: is it fair, and does skill count?", rivals, ["games", *fairness, *skill]),
        _sheet_of_places(title, [row for row in rivals if row["places"][2:]]),
        _sheet(f"{title}: does skill count?", teams, ["games", "mean_payoff", "skill_gain"]),
        _sheet(f"{title}: how soon does it end, and how much is there to decide?", rows, length),
    ]
    return [sheet.without_empty_columns() for sheet in sheets if sheet.rows]


def _sheet(title: str, rows: Sequence[Mapping[str, Any]], figures: Sequence[str]) -> Sheet:
    bare = ("games", "fair_pct", "moves_p95")
    names = [
        "label",
        *(name + end for name in figures for end in _ENDS[: 1 if name in bare else 3]),
    ]
    return sheet_of(title, names, [[row[name] for name in names] for row in rows])


def _sheet_of_places(title: str, rows: Sequence[Mapping[str, Any]]) -> Sheet:
    most = max((len(row["places"]) for row in rows), default=0)
    names = ["label", *(ordinal(place + 1) + end for place in range(most) for end in _ENDS)]
    cells = [
        [r["label"], *(p[f"win_pct{end}"] for p in r["places"] for end in _ENDS)] for r in rows
    ]
    filled = [own + [None] * (len(names) - len(own)) for own in cells]
    sheet = sheet_of(f"{title}: win % of each place in the order of play", names, filled)
    return replace(sheet, rest="The view playtest_places has them all.")


def _findings(connection: Connection, selection: Selection) -> list[Finding]:
    return findings_of_playtests(_rows(connection, selection))


PLAYTESTS = Topic(
    view="playtests",
    title="Playtests",
    about="A playtest puts one strategy in every seat, and asks what a designer asks of the rules.",
    rows_sql=_rows_sql,
    sheets=_sheets,
    findings=_findings,
    charts=(_PLACES,),
)
