"""The SQL of paired differences, for `parlour compare` and the `compare` macro alike."""

import json
from collections.abc import Sequence
from dataclasses import replace

from parlour.warehouse import identifier, literal
from parlour.warehouse.views.descriptions import FigureColumn, SimulatedGame, View


def compare_macro(games: Sequence[SimulatedGame]) -> View:
    return View(
        name="compare",
        arguments="config_a, config_b, metric := NULL",
        comment="The difference B - A over the games kept of both, with its paired 95% interval.",
        sql=f"""
            WITH asked AS (SELECT config_a AS id_a, config_b AS id_b)
            SELECT * EXCLUDE (id_a, id_b) FROM ({paired_sql(games, "metric")})
        """,
    )


def paired_sql(games: Sequence[SimulatedGame], metric: str) -> str:
    """A row for each of `asked(id_a, id_b)`. `metric` is SQL for a figure's name, or for null.

    For a percentage, the width is worked out with half a made-up pair in each cell of the
    two-by-two table, after Agresti and Min (2005), which keeps it honest when few pairs differ.
    Unlike theirs, the interval is centred on the difference that was seen.
    """
    scores = " UNION ALL ".join(
        f"""
        SELECT config_id, game_index, {literal(figure.name)} AS figure,
            {2 if figure.within else 0} AS made_up, {score_sql(figure)}::DOUBLE AS score
        FROM _stored.{game.name}_played()
        WHERE config_id IN (SELECT unnest([id_a, id_b]) FROM asked)
            AND coalesce({metric}, {literal(game.compared_by)}) = {literal(figure.name)}
        """
        for game in games
        for figure in game.figures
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


def exact_sql(figure: FigureColumn, config_id: str) -> str:
    """Gives a configuration's exact figure, or null. `config_id` is SQL."""
    return f"""(
        SELECT sum({score_sql(replace(figure, metric="value"))} * probability)
        FROM exact_distributions AS known
        WHERE known.config_id = {config_id} AND known.metric = {literal(figure.metric)}
    )"""


def differences_sql(
    game: str, figure: FigureColumn, terms: Sequence[tuple[int, int, str, float]], deals: int
) -> str:
    """Adds up weighted scores on each of the first `deals` deals that all their terms have kept.

    A term is its sum's number, a seed, a `config_id` and a weight. A row has a sum's number, its
    deals, its mean over them, and the sum of its squared deviations.
    """
    names = {"number": "INT", "seed": "HUGEINT", "config_id": "VARCHAR", "weight": "DOUBLE"}
    listed = json.dumps([dict(zip(names, term, strict=True)) for term in terms])
    return f"""
        WITH terms AS (
            SELECT term.*, count(*) OVER (PARTITION BY term.number, term.seed) AS needed
            FROM unnest(from_json({literal(listed)}, {literal(json.dumps([names]))})) t(term)
        ), scores AS (
            SELECT config_id, game_index, {score_sql(figure)}::DOUBLE AS score
            FROM _stored.{game}_played() WHERE game_index < {deals}
        )
        SELECT number, count(*), avg(difference), count(*) * var_pop(difference) FROM (
            SELECT number, sum(weight * score) AS difference
            FROM scores JOIN terms USING (config_id)
            GROUP BY number, seed, game_index, needed HAVING count(*) = needed
        ) GROUP BY number
    """


def score_sql(figure: FigureColumn) -> str:
    metric = identifier(figure.metric)
    if figure.within:
        return "(100 * ({} BETWEEN {} AND {})::INT)".format(metric, *figure.within)
    return f"({metric} / {figure.divisor})" if figure.divisor > 1 else metric
