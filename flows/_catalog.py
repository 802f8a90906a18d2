"""Turns what the games say of themselves into the warehouse's views."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from parlour.flows import _solve_views
from parlour.flows._option_sql import option_sql
from parlour.flows._trials import TRIALS, TRIALS_VIEW
from parlour.games._contract import Figure, Printout, Simulation
from parlour.games._registry import all_games
from parlour.warehouse._catalog import Catalog, Source, View
from parlour.warehouse._connection import identifier, literal


@dataclass(frozen=True)
class Summary:
    """A summary view, and the tables that are printed from it."""

    view: str
    printouts: Sequence[Printout]


def simulations() -> Mapping[str, Simulation[Any]]:
    return {name: game.simulation for name, game in all_games().items() if game.simulation}


def summaries() -> list[Summary]:
    played = [Summary(f"{name}_summary", each.printouts) for name, each in simulations().items()]
    return [*played, Summary("solve_summary", _solve_views.PRINTOUTS)]


@cache
def catalog() -> Catalog:
    played, solved = simulations().items(), _solve_views.solvings().items()
    return Catalog(
        sources=[*(_played(*each) for each in played), TRIALS, *_solve_views.SOURCES],
        views=[
            *(view for each in played for view in (_summary(*each), _games(*each))),
            *_solve_views.views(),
            _compare(),
            TRIALS_VIEW,
        ],
        revisions={("simulate", name): simulation.revision for name, simulation in played}
        | {("solve", name): solving.revision for name, solving in solved},
    )


def _played(game: str, simulation: Simulation[Any]) -> Source:
    counts = dict.fromkeys(["game_index", *simulation.columns], "BIGINT")
    return Source(
        name=f"{game}_played",
        kind=f"games/{game}",
        columns={"config_id": "VARCHAR", **counts},
        form="games",
        copied=False,
    )


def _games(game: str, simulation: Simulation[Any]) -> View:
    view = simulation.games_view
    return View(
        name=f"{game}_games",
        comment=view.comment,
        sql=f"WITH played AS NOT MATERIALIZED (FROM _stored.{game}_played()) FROM ({view.sql})",
        columns={"game_index": "The game's number, from 0.", **view.columns},
    )


def _summary(game: str, simulation: Simulation[Any]) -> View:
    options = simulation.rules.model_fields
    rules = [f"{option_sql(key, field)} AS {identifier(key)}" for key, field in options.items()]
    comments = {key: field.description or key for key, field in options.items()}
    figures: dict[str, str] = {}
    for figure in simulation.figures:
        names = [figure.name, f"{figure.name}_ci_low", f"{figure.name}_ci_high"]
        figures.update(zip(names, _estimate_sql(figure), strict=True))
        ends = [f"The {end} end of the 95% interval of {figure.name}." for end in ("low", "high")]
        comments.update(zip(names, [figure.comment, *ends], strict=True))
    measured = f"""
        SELECT config_id, label, strategy, seats, {", ".join(rules)}, games,
            {", ".join(map(identifier, figures))}, seed, params, revision, is_current
        FROM configs JOIN (
            SELECT config_id, {", ".join(f"{sql} AS {identifier(n)}" for n, sql in figures.items())}
            FROM histograms GROUP BY config_id
        ) USING (config_id)
        WHERE kind = 'simulate' AND game = {literal(game)}
    """
    view = simulation.summary
    return View(
        name=f"{game}_summary",
        comment=view.comment,
        sql=f"WITH measured AS ({measured}) FROM ({view.sql})",
        columns={**comments, **view.columns},
    )


def _estimate_sql(figure: Figure) -> tuple[str, str, str]:
    def total(term: str) -> str:
        return f"sum({term} * games) FILTER (metric = {literal(figure.metric)})"

    count = total("1")
    if figure.within:
        hits = total("(value BETWEEN {} AND {})::INT".format(*figure.within))
        return (
            f"100 * {hits} / {count}",
            f"wilson_low({hits}, {count})",
            f"wilson_high({hits}, {count})",
        )
    mean = f"{total('value::HUGEINT')} / {count}"
    margin = f"mean_margin({count}, {total('value::HUGEINT')}, {total('value::DOUBLE ** 2')})"
    return mean, f"{mean} - {margin}", f"{mean} + {margin}"


def _compare() -> View:
    """For a percentage, two made-up pairs keep the interval honest when few pairs differ.

    That is the adjustment of Agresti and Min (2005).
    """
    scores = " UNION ALL ".join(
        f"""
        SELECT config_id, game_index, {literal(figure.name)} AS figure,
            {2 if figure.within else 0} AS made_up, {_score_sql(figure)}::DOUBLE AS score
        FROM _stored.{game}_played()
        WHERE config_id IN (config_a, config_b)
            AND coalesce(metric, {literal(simulation.figures[0].name)}) = {literal(figure.name)}
        """
        for game, simulation in simulations().items()
        for figure in simulation.figures
    )
    return View(
        name="compare",
        arguments="config_a, config_b, metric := NULL",
        comment="The difference B - A over the games kept of both, with its paired 95% interval.",
        sql=f"""
            WITH scores AS ({scores}), paired AS (
                SELECT figure, count(*) AS pairs, avg(a.score) AS mean_a, avg(b.score) AS mean_b,
                    avg(b.score - a.score) AS difference,
                    mean_margin(
                        count(*) + made_up, sum(b.score - a.score),
                        sum((b.score - a.score) ** 2) + 5000 * made_up
                    ) AS margin
                FROM scores a JOIN scores b USING (game_index, figure, made_up)
                WHERE a.config_id = config_a AND b.config_id = config_b
                GROUP BY figure, made_up
            )
            SELECT figure AS "metric", pairs, mean_a, mean_b, difference,
                difference - margin AS ci_low, difference + margin AS ci_high
            FROM paired
        """,
    )


def _score_sql(figure: Figure) -> str:
    metric = identifier(figure.metric)
    return (
        "(100 * ({} BETWEEN {} AND {})::INT)".format(metric, *figure.within)
        if figure.within
        else metric
    )
