"""Puts stored policies into words, where play is likely to come."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from parlour.base import Sheet, ordinal, sheet_of
from parlour.games.contract import CHOOSE, game_named, round_at, solving_of
from parlour.results import rules_of_solve, shown_sql
from parlour.warehouse import Connection, literal, named_rows

_LEAST_LIKELIHOOD, _MOST_INFOSETS = 0.001, 200
_MIXES = f"""
    WITH likely AS (
        FROM infosets WHERE config_id = {{0}} AND likelihood >= {_LEAST_LIKELIHOOD}
        ORDER BY likelihood DESC, player, infoset LIMIT {_MOST_INFOSETS}
    )
    SELECT player, infoset, likelihood, map(list(action), list(probability)) AS mix
    FROM policies JOIN likely USING (config_id, player, infoset) WHERE config_id = {{0}}
    GROUP BY ALL
"""


def policy_sheets(connection: Connection, config_ids: Sequence[str] | None) -> list[Sheet]:
    """A table for each solve among these configurations, or among all that are current."""
    solves = named_rows(connection, f"{shown_sql('solve_summary', config_ids)} ORDER BY position")
    return [_sheet(connection, solve) for solve in solves]


def _sheet(connection: Connection, solve: dict[str, Any]) -> Sheet:
    solving = solving_of(solve["game"])
    rules = rules_of_solve(solve)
    layout, words, rows = solving.layout(rules), solving.phrasebook(rules), []
    mixes = connection.sql(_MIXES.format(literal(solve["config_id"]))).fetchall()
    for player, infoset, likelihood, mix in mixes:
        round_ = round_at(layout, infoset, player)
        hand = "" if infoset == CHOOSE else words.hand(round_.hand(player))
        order = (infoset != CHOOSE, len(round_.history), player, words.history(round_), round_.deal)
        plays = words.mix(round_, mix)
        rows.append(
            (order, [ordinal(player + 1), hand, words.history(round_), 100 * likelihood, plays])
        )
    title = f"{game_named(solve['game']).title}, {solve['label']}: how to play"
    columns = ["to_play", "holding", "after", "reached_pct", "plays"]
    sheet = sheet_of(title, columns, [row for _, row in sorted(rows, key=lambda each: each[0])])
    shown = f"the {_MOST_INFOSETS} likeliest" if len(rows) == _MOST_INFOSETS else "the"
    note = (
        f"These are {shown} positions that come up in at least {_LEAST_LIKELIHOOD:.1%} of rounds."
    )
    return replace(sheet, note=f"{note} For any other: parlour advise {solve['game']}")
