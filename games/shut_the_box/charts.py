"""What the report plots for Shut the Box."""

from parlour.games.contract import Chart

_AGAINST_EXACT = """
SELECT label AS panel, value AS x,
    100 * coalesce(h.games, 0) / s.games AS y, 100 * probability AS mark
FROM histograms AS h
FULL JOIN exact_distributions USING (config_id, metric, value)
JOIN shut_the_box_summary AS s USING (config_id)
WHERE is_current AND metric = '{}'
ORDER BY contains(label, '='), mean_score, panel, x
"""

CHARTS = tuple(
    Chart(
        title=f"{title}, simulated against exact",
        kind="bars",
        sql=_AGAINST_EXACT.format(metric),
        x=axis,
        y="Games (%)",
        value="simulated",
        mark="exact",
    )
    for title, metric, axis in (
        ("Scores", "score", "Score"),
        ("Game lengths", "turns", "Turns on which tiles were shut"),
    )
)
