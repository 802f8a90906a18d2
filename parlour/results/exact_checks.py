"""Finds simulated figures that are too far from their exact ones to be chance."""

from collections.abc import Sequence

from parlour.results.selection import shown_sql
from parlour.tasks import furthest_by_chance
from parlour.warehouse import Connection

_MOST_NAMED = 10
_MEANS = """
    WITH exact AS (
        SELECT config_id, metric, sum(value * probability) AS exact,
            sum(value::DOUBLE ** 2 * probability) AS squares, max(value) - min(value) AS span
        FROM exact_distributions GROUP BY ALL
    ), played AS (
        SELECT config_id, metric, sum(games) AS played, sum(value::DOUBLE * games) / played AS mean
        FROM histograms GROUP BY config_id, metric
    )
    SELECT config_id, label, metric, mean, exact, squares - exact ** 2, span, played
    FROM exact JOIN played USING (config_id, metric) JOIN ({}) USING (config_id)
    ORDER BY position, metric
"""


def far_from_exact(connection: Connection, config_ids: Sequence[str] | None) -> list[str]:
    """A warning for each such configuration among these, or among all that are current."""
    rows = connection.sql(_MEANS.format(shown_sql("configs", config_ids))).fetchall()
    warnings: dict[str, str] = {}
    for config_id, label, metric, mean, exact, variance, span, games in rows:
        if abs(mean - exact) > furthest_by_chance(variance, span, games):
            warnings.setdefault(
                config_id,
                f"{label} has a mean {metric} of {mean:.3f} over {games:,} games, far from its "
                f"exact {exact:.3f}. Its games were not all played by one strategy, as when a "
                "plug-in reads something that has changed. "
                f"To start afresh: parlour prune {config_id}",
            )
    return list(warnings.values())[:_MOST_NAMED]
