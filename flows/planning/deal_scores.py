"""Reads a tournament's scores deal by deal, and adds them up in batches."""

from collections.abc import Mapping

import numpy as np

from parlour.games.contract import Figure, simulation_of
from parlour.results import figure_column
from parlour.tasks import Configuration, DealScores
from parlour.warehouse import Connection
from parlour.warehouse.views import duels_sql, scores_sql


def read_deal_scores(
    connection: Connection,
    figure: Figure,
    tables: Mapping[tuple[int, ...], Configuration],
    batches: int,
) -> DealScores:
    game, config_ids = next(iter(tables.values())).game, [c.config_id for c in tables.values()]
    scores = scores_sql(game, figure_column(figure), config_ids)
    is_rivals = simulation_of(game).rivals
    by_deal = "FROM scores"
    if is_rivals:
        by_deal = duels_sql(
            "scores",
            list(tables),
            higher_is_better=figure.higher_is_better,
            by_amount=figure.is_payoff,
        )
    columns = connection.sql(f"""
        WITH scores AS NOT MATERIALIZED ({scores})
        SELECT place, game_index % {batches}, count(*), sum(score) FROM ({by_deal}) GROUP BY ALL
    """).fetchnumpy()
    places, numbers, deals, totals = (np.asarray(column) for column in columns.values())
    histograms: list[dict[int, int]] = [] if is_rivals else [{} for _ in tables]
    if histograms:
        counted = connection.sql(f"SELECT place, metric, count(*) FROM ({scores}) GROUP BY ALL")
        for place, value, games in counted.fetchall():
            histograms[place][value] = games
    return DealScores(places, numbers, deals, totals, histograms)
