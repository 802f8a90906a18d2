"""Reads the trainings from the warehouse, as a table, sentences and a chart."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from parlour.base import Estimate, Sheet, counted, sheet_of, with_margin
from parlour.games.contract import Chart, simulation_of
from parlour.results.selection import Finding, Selection, Topic, shown_sql
from parlour.tasks.keys import titled
from parlour.warehouse import Connection, named_rows

_MOST_FINDINGS = 5
_CURVES = """
SELECT 'against ' || point.test_opponent || ', ' || point.test_players || ' players' AS panel,
    label AS series, point.games AS x, point.win_pct AS y,
    point.ci_low AS low, point.ci_high AS high
FROM training_curve AS point JOIN trainings USING (config_id)
WHERE is_current AND point.test_games > 0
ORDER BY trainings.games DESC, series, x
"""


def _rows_sql(selection: Selection) -> str:
    shown = shown_sql("trainings", selection.config_ids)
    return f"SELECT * EXCLUDE position FROM ({shown}) ORDER BY position"


def _sheets(connection: Connection, selection: Selection) -> list[Sheet]:
    figures = ["games", "test_opponent", "win_pct", "ci_low", "ci_high", "fair_pct"]
    rows = [
        [row["config_id"], ", ".join(_titled(row)), *(row[name] for name in figures)]
        for row in named_rows(connection, _rows_sql(selection))
    ]
    wins = [f"win_pct{end}" for end in ("", "_ci_low", "_ci_high")]
    sheet = sheet_of("Trainings", ["id", "training", "games", "against", *wins, "fair_pct"], rows)
    note = "Each is tested as one seat among that bot, on deals that it never trained on."
    return [replace(sheet, note=note)] if rows else []


def _findings(connection: Connection, selection: Selection) -> list[Finding]:
    rows = named_rows(connection, _rows_sql(selection))[-_MOST_FINDINGS:]
    return [Finding(_in_words(row), [row["config_id"]]) for row in rows]


def _in_words(row: Mapping[str, Any]) -> str:
    strength = "was stopped, and has not been tested since"
    if row["test_games"]:
        margin = Estimate(row["win_pct"], row["ci_low"], row["ci_high"]).margin
        strength = (
            f"wins {with_margin(row['win_pct'], margin).replace(' ±', '% ±')} as one of "
            f"{row['test_players']} against {row['test_opponent']}, where "
            f"{row['fair_pct']:.0f}% is fair"
        )
    learning = simulation_of(row["game"]).learning()
    assert learning
    return (
        f"{', '.join(_titled(row))}: after {counted(row['games'], 'game')} it {strength}. "
        f'To seat it: "{learning.strategy}(training={row["config_id"][:8]})"'
    )


def _titled(row: Mapping[str, Any]) -> tuple[str, str]:
    return titled(row["game"], row["label"], json.loads(row["params"]))


TRAININGS = Topic(
    view="trainings",
    title="Trainings",
    about="A training teaches a small net to play, by playing itself or one bot.",
    rows_sql=_rows_sql,
    sheets=_sheets,
    findings=_findings,
    charts=[
        Chart(
            title="Strength as training went",
            kind="lines",
            sql=_CURVES,
            x="Games of training",
            y="Games won (%)",
            caption="As one seat among a fixed bot, with 95% intervals. Self-play never meets that "
            "bot, so its line can level off or fall while the net still gains on good players.",
        )
    ],
)
