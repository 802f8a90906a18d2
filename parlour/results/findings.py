"""Says what the results show: which way of playing is best, by how much, and how surely."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from parlour.games.contract import all_games, solving_of
from parlour.results.findings_of_simulations import finding_of_games
from parlour.results.game_catalog import rules_of_solve
from parlour.results.selection import Finding, shown_sql
from parlour.tasks.keys import titled
from parlour.warehouse import Connection, named_rows


def findings_by_game(connection: Connection, config_ids: Sequence[str] | None) -> list[Finding]:
    """One for each game played and each game solved. None stands for all that is current."""
    found: list[Finding] = []
    columns = "config_id, kind, game, label, seats, games"
    shown = f"SELECT {columns} FROM ({shown_sql('configs', config_ids)}) ORDER BY position"
    by_game: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for row in named_rows(connection, shown):
        if row["game"] in all_games() and row["games"] != 0:
            by_game[row["kind"], row["game"]].append(row)
    for (kind, game), rows in by_game.items():
        if find := {"simulate": finding_of_games, "solve": _finding_of_solves}.get(kind):
            found += filter(None, [find(connection, game, rows)])
    return found


def _finding_of_solves(
    connection: Connection, game: str, rows: Sequence[dict[str, Any]]
) -> Finding | None:
    """Tells of the largest game that is solved, by its best solve."""
    config_ids, solving = [row["config_id"] for row in rows], solving_of(game)
    solves = named_rows(connection, f"{shown_sql('solve_summary', config_ids)} ORDER BY position")
    if not solves:
        return None

    solve = max(
        solves, key=lambda each: (solving.size(rules_of_solve(each)).infosets, -each["nash_conv"])
    )
    bounds = None if solve["value_low"] is None else (solve["value_low"], solve["value_high"])
    is_short = not solve["converged"] and (solve["target"] or solve["gain_target"])
    title, label = titled(game, solve["label"], solve["players"])
    return Finding(
        f"{title} solved, {label}: "
        f"{solving.outlook(solve['player_values'], bounds)}. Nobody can gain more than "
        f"{max(solve['nash_conv'], 0):.2g} a round (the NashConv) by playing otherwise"
        f"{', which misses its target' if is_short else ''}.",
        [solve["config_id"]],
    )
