"""The summary and the games of a simulated game, as views."""

from dataclasses import replace

from parlour.warehouse import identifier, literal
from parlour.warehouse.views.descriptions import FigureColumn, SimulatedGame, View


def games_view(game: SimulatedGame) -> View:
    played = f"WITH played AS NOT MATERIALIZED (FROM _stored.{game.name}_played())"
    return replace(
        game.games,
        sql=f"{played} FROM ({game.games.sql})",
        columns={"game_index": "The game's number, from 0.", **game.games.columns},
    )


def summary_view(game: SimulatedGame) -> View:
    comments = {option.name: option.comment for option in game.options}
    figures: dict[str, str] = {}
    for figure in game.figures:
        names = [figure.name, f"{figure.name}_ci_low", f"{figure.name}_ci_high"]
        figures.update(zip(names, estimate_sql(figure), strict=True))
        ends = [f"The {end} end of the 95% interval of {figure.name}." for end in ("low", "high")]
        comments.update(zip(names, [figure.comment, *ends], strict=True))
    options = [f"{option.sql} AS {identifier(option.name)}" for option in game.options]
    shown = [*options, "games", *map(identifier, figures)]
    measured = f"""
        SELECT config_id, label, strategy, seats, {", ".join(shown)},
            seed, params, revision, is_current
        FROM configs JOIN (
            SELECT config_id, {", ".join(f"{sql} AS {identifier(n)}" for n, sql in figures.items())}
            FROM histograms GROUP BY config_id
        ) USING (config_id)
        WHERE kind = 'simulate' AND game = {literal(game.name)}
    """
    return replace(
        game.summary,
        sql=f"WITH measured AS ({measured}) FROM ({game.summary.sql})",
        columns={**comments, **game.summary.columns},
    )


def estimate_sql(figure: FigureColumn) -> tuple[str, str, str]:
    """A figure and the two ends of its interval, as aggregates over `histograms`."""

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
    if figure.divisor > 1:
        mean, margin = f"{mean} / {figure.divisor}", f"{margin} / {figure.divisor}"
    return mean, f"{mean} - {margin}", f"{mean} + {margin}"
