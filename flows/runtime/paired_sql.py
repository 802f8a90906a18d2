"""The SQL of paired differences, for `parlour compare` and the `compare` macro alike."""

from collections.abc import Mapping
from typing import Any

from parlour.games.contract import Figure, Simulation
from parlour.warehouse import View, identifier, literal


def compare_macro(simulations: Mapping[str, Simulation[Any]]) -> View:
    return View(
        name="compare",
        arguments="config_a, config_b, metric := NULL",
        comment="The difference B - A over the games kept of both, with its paired 95% interval.",
        sql=f"""
            WITH asked AS (SELECT config_a AS id_a, config_b AS id_b)
            SELECT * EXCLUDE (id_a, id_b) FROM ({paired_sql(simulations, "metric")})
        """,
    )


def paired_sql(simulations: Mapping[str, Simulation[Any]], metric: str) -> str:
    """A row for each of `asked(id_a, id_b)`. `metric` is SQL for a figure's name, or for null.

    For a percentage, two made-up pairs keep the interval honest when few pairs differ. That is the
    adjustment of Agresti and Min (2005): half a pair in each cell of the two-by-two table.
    """
    scores = " UNION ALL ".join(
        f"""
        SELECT config_id, game_index, {literal(figure.name)} AS figure,
            {2 if figure.within else 0} AS made_up, {_score_sql(figure)}::DOUBLE AS score
        FROM _stored.{game}_played()
        WHERE config_id IN (SELECT unnest([id_a, id_b]) FROM asked)
            AND coalesce({metric}, {literal(simulation.main_figure.name)}) = {literal(figure.name)}
        """
        for game, simulation in simulations.items()
        for figure in simulation.figures
    )
    return f"""
        WITH scores AS NOT MATERIALIZED ({scores}), differences AS (
            SELECT id_a, id_b, a.figure, count(*) AS pairs,
                avg(a.score) AS mean_a, avg(b.score) AS mean_b,
                avg(b.score - a.score) AS difference,
                mean_margin(
                    count(*) + a.made_up, sum(b.score - a.score),
                    sum((b.score - a.score) ** 2) + 100 ** 2 * a.made_up / 2
                ) AS margin
            FROM asked JOIN scores a ON a.config_id = id_a
            JOIN scores b ON (b.config_id = id_b AND b.game_index = a.game_index)
            WHERE a.figure = b.figure
            GROUP BY id_a, id_b, a.figure, a.made_up
        )
        SELECT id_a, id_b, figure AS "metric", pairs, mean_a, mean_b, difference,
            difference - margin AS ci_low, difference + margin AS ci_high
        FROM differences
    """


def _score_sql(figure: Figure) -> str:
    metric = identifier(figure.metric)
    if figure.within:
        return "(100 * ({} BETWEEN {} AND {})::INT)".format(metric, *figure.within)
    return metric
