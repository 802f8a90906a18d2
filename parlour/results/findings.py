"""Says what the results show: which way of playing is best, by how much, and how surely."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from parlour.games.contract import game_named, known_games, simulation_of, solving_of
from parlour.results.findings_of_simulations import finding_of_games
from parlour.results.game_catalog import figure_column, rules_of_solve
from parlour.results.pooled import read_pooled
from parlour.results.selection import Finding, shown_sql
from parlour.tasks.keys import titled
from parlour.tasks.simulation import Term
from parlour.warehouse import Connection, named_rows
from parlour.warehouse.views import differences_sql

RISK = 0.04
"""That any false lead is claimed about a run's games. It is under 5%, as tails are approximate."""


def findings_by_game(connection: Connection, config_ids: Sequence[str] | None) -> list[Finding]:
    """One for each game played and each game solved. None stands for all that is current."""
    kinds = connection.sql(f"""
        SELECT kind, game, list(config_id) FROM ({shown_sql("configs", config_ids)})
        WHERE games IS DISTINCT FROM 0 GROUP BY ALL ORDER BY min(position)
    """).fetchall()
    kinds = [each for each in kinds if each[1] in known_games()]
    risk = RISK / max(1, sum(kind == "simulate" for kind, _, _ in kinds))
    found: list[Finding | None] = []
    for kind, game, own in kinds:
        if kind == "simulate" and game_named(game).simulation:
            results = read_pooled(connection, game, config_ids)
            found.append(finding_of_games(results, risk, partial(_differences, connection, game)))
        elif kind == "solve":
            found.append(_finding_of_solves(connection, game, own))
    return list(filter(None, found))


def _differences(connection: Connection, game: str, terms: Sequence[Term], deals: int) -> list[Any]:
    figure = figure_column(simulation_of(game).main_figure)
    return connection.sql(differences_sql(game, figure, terms, deals)).fetchall()


def _finding_of_solves(
    connection: Connection, game: str, config_ids: Sequence[str]
) -> Finding | None:
    """Tells of the largest game that is solved, by its best solve."""
    solving = solving_of(game)
    solves = named_rows(connection, f"{shown_sql('solve_summary', config_ids)} ORDER BY config_id")
    if not solves:
        return None

    solve = max(
        solves, key=lambda each: (solving.size(rules_of_solve(each)).infosets, -each["nash_conv"])
    )
    bounds = None if solve["value_low"] is None else (solve["value_low"], solve["value_high"])
    is_short = not solve["converged"] and (solve["target"] or solve["gain_target"])
    options = json.loads(solve["params"]) | {"players": solve["players"]}
    title, label = titled(game, solve["label"], options)
    return Finding(
        f"{title} solved, {label}: "
        f"{solving.outlook(solve['player_values'], bounds)}. Nobody can gain more than "
        f"{max(solve['nash_conv'], 0):.2g} a round (the NashConv) by playing otherwise"
        f"{', which misses its target' if is_short else ''}.",
        [solve["config_id"]],
    )
