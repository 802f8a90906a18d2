"""Reads a tournament's scores deal by deal, and adds them up in batches."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from parlour.games.contract import Figure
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
    sides = len(next(iter(tables)))
    is_by_seat = sides > 2 and bool(figure.seat_metric)
    read = replace(figure, metric=figure.seat_metric) if is_by_seat else figure
    scores, by_deal = scores_sql(game, figure_column(read), config_ids), "FROM scores"
    if sides == 2:
        by_deal = duels_sql(
            "scores",
            list(tables),
            higher_is_better=figure.higher_is_better,
            by_amount=figure.is_payoff,
        )
    columns = connection.sql(f"""
        WITH scores AS NOT MATERIALIZED ({scores})
        SELECT place, game_index % {batches}, count(*), sum(score){", metric" * is_by_seat}
        FROM ({by_deal}) GROUP BY ALL
    """).fetchnumpy()
    places, numbers, deals, totals, *seats = (np.asarray(column) for column in columns.values())
    histograms: list[dict[int, int]] = [] if sides > 1 else [{} for _ in tables]
    if histograms:
        counted = connection.sql(f"SELECT place, metric, count(*) FROM ({scores}) GROUP BY ALL")
        for place, value, games in counted.fetchall():
            histograms[place][value] = games
    return DealScores(places, numbers, deals, totals, histograms, *seats)
