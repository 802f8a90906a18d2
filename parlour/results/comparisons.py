"""Reads how two strategies did on the same deals, and words the difference."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, TypeAlias

from parlour.base import decimals_for
from parlour.games.contract import Figure, simulation_of
from parlour.results.game_catalog import figure_column, read_results, simulated_game
from parlour.tasks import Configuration, Lead
from parlour.warehouse import Workspace, constant, identifier, literal, named_rows
from parlour.warehouse.views import exact_sql, paired_sql

PlayedPair: TypeAlias = tuple[Configuration, Configuration]
_ENOUGH_ALIKE = 6
"""So many pairs all go one way by chance less than once in 20."""


def compare_sql(figure: Figure, pairs: Sequence[PlayedPair]) -> str:
    """A row for each pair: what was played, and what the `compare` macro would make of it."""
    first = pairs[0][0]
    rows = [_pair_row(n, a, b) for n, (a, b) in enumerate(pairs)]
    described = ", ".join(map(identifier, ["a", "b", *first.rules.model_dump(), "seed"]))
    paired = paired_sql(
        [simulated_game(first.game, simulation_of(first.game))], literal(figure.name)
    )
    return f"""
        WITH asked(position, {described}, id_a, id_b) AS (VALUES {", ".join(rows)})
        SELECT {described}, paired.* EXCLUDE (id_a, id_b), id_a AS config_a, id_b AS config_b,
            {exact_difference_sql(figure)}
        FROM asked JOIN ({paired}) paired USING (id_a, id_b) ORDER BY position
    """


def exact_difference_sql(figure: Figure) -> str:
    """Gives the column `exact_difference` for a query that has `id_a` and `id_b`."""
    a, b = (exact_sql(figure_column(figure), side) for side in ("id_a", "id_b"))
    return f"{b} - {a} AS exact_difference"


def lead_of_b(figure: Figure, rows: Sequence[Mapping[str, Any]]) -> Lead:
    """Averages rows of `compare_sql`. They share their deals, so their margins add up in full."""
    exact = [row["exact_difference"] for row in rows]
    if None not in exact:
        return Lead.exact(-figure.badness(fmean(exact)))
    by = -figure.badness(fmean(row["difference"] for row in rows))
    pairs = min(row["pairs"] for row in rows)
    margin = fmean(row["ci_high"] - row["difference"] for row in rows) if pairs > 1 else None
    return Lead.of_interval(by, margin or (None if pairs < _ENOUGH_ALIKE else 0), pairs)


def verdict(figure: Figure, row: Mapping[str, Any], a: str, b: str) -> str:
    """Words a row of `compare_sql`. An exact difference is quoted if the games do not show it."""

    def better_by(lead: Lead) -> str | None:
        return b if lead.is_clear() else a if lead.reversed.is_clear() else None

    lead, played = (lead_of_b(figure, [each]) for each in (row, {**row, "exact_difference": None}))
    better, difference = better_by(lead), row["difference"]
    pairs = f"{row['pairs']:,} pairs of games"
    if better and better != better_by(played):
        more = figure.more[row["exact_difference"] < 0]
        said = figure.verdict.format(amount=lead.in_words, more=more)
        return f"{b} {said}, which the games played do not show. {better} is better."
    if not better and lead.is_exact and difference:
        return f"No difference: they have exactly the same {figure.name}."
    if row["ci_high"] is None:
        return "No difference shown at this sample size (1 pair of games)."
    margin = row["ci_high"] - difference
    places = decimals_for(margin)
    if not better and not margin:
        alike = f"differed by {difference:+g} in" if difference else "had the same"
        return f"No difference shown at this sample size: all {pairs} {alike} {figure.name}."
    if not better:
        found = f"{difference:+.{places}f} ±{margin:.{places}f} in {figure.name}"
        return f"No difference shown at this sample size: {found}, over {pairs}."
    said = figure.verdict.format(
        amount=f"{abs(difference):.{places}f}", more=figure.more[difference < 0]
    )
    sureness = f"±{margin:.{places}f}, over" if margin else "in every one of"
    return f"{b} {said}, {sureness} {pairs}. {better} is better."


def _pair_row(position: int, a: Configuration, b: Configuration) -> str:
    described = [a.label, b.label, *a.rules.model_dump().values(), a.seed]
    values = [position, *described, a.config_id, b.config_id]
    return f"({', '.join(map(constant, values))})"


def compared_rows(
    workspace: Workspace, figure: Figure, pairs: Sequence[PlayedPair]
) -> list[dict[str, Any]]:
    """Each pair's row of `compare_sql`."""
    if not pairs:
        return []
    query = compare_sql(figure, pairs)
    return read_results(workspace, lambda connection: named_rows(connection, query))
