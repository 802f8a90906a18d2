"""Reads the counters that have been found from the warehouse, as a table and sentences."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from parlour.base import Estimate, Sheet, counted, ordinal, sheet_of, with_margin
from parlour.games.contract import simulation_of
from parlour.games.layout_games import LayoutSimulation
from parlour.results.game_catalog import simulated_game
from parlour.results.selection import Finding, Selection, Topic, shown_sql
from parlour.tasks.keys import titled
from parlour.warehouse import Connection, identifier, named_rows

A_FLOOR = "This is a floor, and no proof: a better counter may exist, and would win more."
_EXACT = "It is the exact best response: no counter would win more."
_MOST_FINDINGS = 5


def counters_sql(game: str, selection: Selection) -> str:
    """The rows that `--format` gives: those of `exploits`, with the rules of one game."""
    options = simulated_game(game, simulation_of(game)).options
    is_exact = isinstance(simulation_of(game), LayoutSimulation)
    found = "nash_conv, gains, player_values" if is_exact else "games, win_pct, ci_low, ci_high"
    return f"""
        SELECT strategy, {"".join(f"{each.sql} AS {identifier(each.name)}, " for each in options)}
            seed, {found}, array_to_string(habits, ' ') AS habits, config_id, is_exact
        FROM ({_rows_sql(selection)})
    """


def counter_rows(connection: Connection, selection: Selection) -> list[dict[str, Any]]:
    return named_rows(connection, _rows_sql(selection))


def counter_in_words(row: Mapping[str, Any]) -> str:
    title, label = titled(row["game"], row["label"], json.loads(row["params"]))
    if row["nash_conv"] is not None:
        gains = (f"{gain:.4g} playing {ordinal(n)}" for n, gain in enumerate(row["gains"], 1))
        return (
            f"{title}, {label}: its NashConv is exactly "
            f"{row['nash_conv']:.4g}. In each game, a best response gains {' and '.join(gains)}."
        )
    margin = Estimate(row["win_pct"], row["ci_low"], row["ci_high"]).margin
    wins = with_margin(row["win_pct"], margin).replace(" ±", "% ±")
    games = counted(row["games"], "fresh game")
    at = f" at {title}" if label != row["label"] else ""
    if not row["training"]:
        how_good = _EXACT if row["is_exact"] else A_FLOOR
        return f"A counter to {label}{at} wins {wins} of {games}. {how_good}"
    return (
        f"A trained counter to {label}{at} wins {wins} of {games}, where "
        f"{100 / row['players']:.0f}% is fair. {A_FLOOR}"
    )


def _rows_sql(selection: Selection) -> str:
    shown = shown_sql("exploits", selection.config_ids)
    return f"SELECT * EXCLUDE position FROM ({shown}) ORDER BY position"


def _sheets(connection: Connection, selection: Selection) -> list[Sheet]:
    names = ["game", "label", "games", "win_pct", "ci_low", "ci_high"]
    wins = [f"counter_wins_pct{end}" for end in ("", "_ci_low", "_ci_high")]
    found = counter_rows(connection, selection)

    def played(title: str, note: str, *, is_exact: bool) -> Sheet:
        own = (row for row in found if row["nash_conv"] is None and row["is_exact"] == is_exact)
        rows = [[row[name] for name in names] for row in own]
        return replace(sheet_of(title, ["game", "bot", "games", *wins], rows), note=note)

    exact = [(r["game"], r["label"], f"{r['nash_conv']:.4g}") for r in found if r["gains"]]
    floors = "Each figure is a floor: a better counter may exist, and would win more."
    sheets = [
        played("Counters", floors, is_exact=False),
        played("Exact counters", "No counter would win more.", is_exact=True),
        sheet_of("Best responses", ["game", "bot", "nash_conv"], exact),
    ]
    return [each for each in sheets if each.rows]


def _findings(connection: Connection, selection: Selection) -> list[Finding]:
    return [
        Finding(" ".join([counter_in_words(row), *_of_the_bot(row)]), [row["config_id"]])
        for row in counter_rows(connection, selection)[-_MOST_FINDINGS:]
    ]


def _of_the_bot(row: Mapping[str, Any]) -> list[str]:
    return [f"The bot's costliest habit: {habit}" for habit in row["habits"][:1]]


COUNTERS = Topic(
    view="exploits",
    title="Counters",
    about="A counter is a way of playing that is made to beat one bot.",
    rows_sql=_rows_sql,
    sheets=_sheets,
    findings=_findings,
)
