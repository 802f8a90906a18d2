"""What the report plots for Shut the Box."""

from parlour.games.contract import Chart

_AGAINST_EXACT = """
SELECT label AS panel, {} AS x,
    100 * coalesce(sum(h.games), 0) / s.games AS y, 100 * sum(probability) AS mark
FROM histograms AS h
FULL JOIN exact_distributions USING (config_id, metric, value)
JOIN shut_the_box_summary AS s USING (config_id)
WHERE is_current AND {}
GROUP BY config_id, label, x, s.games, mean_score
ORDER BY contains(label, '='), mean_score, panel, x
"""
_DIGITS = "CASE value WHEN 0 THEN 0 ELSE len(value::VARCHAR) END"

CHARTS = tuple(
    Chart(
        title=f"{title}, simulated against exact",
        kind="bars",
        sql=_AGAINST_EXACT.format(x, rows),
        x=axis,
        y="Games (%)",
        value="simulated",
        mark="exact",
    )
    for title, axis, x, rows in (
        ("Scores", "Score", "value", "metric = 'score' AND scoring <> 'digits'"),
        ("Lengths of scores", "Digits", _DIGITS, "metric = 'score' AND scoring = 'digits'"),
        ("Game lengths", "Turns on which tiles were shut", "value", "metric = 'turns'"),
    )
)
