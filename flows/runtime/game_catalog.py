"""Turns what the games say of themselves into the warehouse's views."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from parlour.flows.runtime import solve_views
from parlour.flows.runtime.option_columns import option_sql
from parlour.flows.runtime.paired_sql import compare_macro
from parlour.flows.runtime.trial_views import TRIALS, TRIALS_VIEW
from parlour.games.contract import Figure, Printout, Simulation, all_games
from parlour.warehouse import Catalog, Source, View, identifier, literal


@dataclass(frozen=True)
class Summary:
    """A summary view, and the tables that are printed from it."""

    view: str
    printouts: Sequence[Printout]


def simulations() -> Mapping[str, Simulation[Any]]:
    return {name: game.simulation for name, game in all_games().items() if game.simulation}


def summaries() -> list[Summary]:
    played = [Summary(f"{name}_summary", each.printouts) for name, each in simulations().items()]
    return [*played, Summary("solve_summary", solve_views.PRINTOUTS)]


@cache
def catalog() -> Catalog:
    played, solved = simulations().items(), solve_views.solvings().items()
    return Catalog(
        sources=[*(_played(*each) for each in played), TRIALS, *solve_views.SOURCES],
        views=[
            *(view for each in played for view in (_summary(*each), _games(*each))),
            *solve_views.views(),
            compare_macro(simulations()),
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
