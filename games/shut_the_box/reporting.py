"""The figures, warehouse views, printed tables and charts of Shut the Box."""

from types import MappingProxyType

from parlour.games.contract import Chart, Figure, Printout, Reporting, SqlView
from parlour.games.shut_the_box.options import MOST_TILES, TILES_A_WORD, TURN_BITS

SUMMARY = SqlView(
    comment="Shut the Box, a row for each configuration: simulated, exact, and the optimum.",
    sql="""
    WITH means AS (
        -- In a fixed order, or the last bit would depend on which thread came first.
        SELECT config_id, metric, sum(value * probability ORDER BY value) AS mean,
            sum(CASE value WHEN 0 THEN probability ELSE 0 END) AS chance_of_zero
        FROM exact_distributions GROUP BY ALL
    ), exact AS (
        SELECT config_id,
            any_value(mean) FILTER (metric = 'score') AS exact_mean_score,
            100 * any_value(chance_of_zero) FILTER (metric = 'score') AS exact_shut_pct,
            any_value(mean) FILTER (metric = 'turns') AS exact_mean_turns,
            any_value(mean) FILTER (metric = 'optimal_score') AS optimal_mean_score,
            100 * any_value(mean) FILTER (metric = 'optimal_shut') AS optimal_shut_pct
        FROM means GROUP BY config_id
    )
    SELECT measured.* EXCLUDE (seed, params, revision, is_current, scoring, most_tiles),
        exact.* EXCLUDE (config_id),
        abs(round(exact_mean_score - optimal_mean_score, 10)) AS score_gap,
        abs(round(optimal_shut_pct - exact_shut_pct, 10)) AS shut_gap_pct,
        seed, params, revision, is_current, scoring, most_tiles
    FROM measured LEFT JOIN exact USING (config_id)
    """,
    columns={
        "exact_mean_score": "The strategy's mean score, worked out without playing.",
        "exact_shut_pct": "The strategy's chance of shutting the box, worked out without playing.",
        "exact_mean_turns": "The strategy's mean turns, worked out without playing.",
        "optimal_mean_score": "The lowest mean score that these rules allow.",
        "optimal_shut_pct": "The highest chance of shutting the box that these rules allow.",
        "score_gap": "How far `exact_mean_score` is above the optimum.",
        "shut_gap_pct": "How far `exact_shut_pct` is below the optimum, in percentage points.",
    },
)

GAMES = SqlView(
    comment="Shut the Box, game by game.",
    sql=f"""
    SELECT config_id, game_index, score, turns,
        [
            [
                tile FOR tile IN range(1, {MOST_TILES + 1})
                IF (
                    CASE WHEN tile <= {TILES_A_WORD} THEN low_history ELSE high_history END::BIGINT
                    >> ({TURN_BITS} * ((tile - 1) % {TILES_A_WORD}))
                ) % {2**TURN_BITS} = turn
            ]
            FOR turn IN range(1, turns + 1)
        ] AS tile_history
    FROM played
    """,
    columns={
        "score": "What the tiles left open score.",
        "turns": "Turns on which tiles were shut.",
        "tile_history": "The tiles shut on each turn, which sum to that turn's roll.",
    },
)

PRINTOUTS = (
    Printout(
        title="Shut the Box: score",
        sql="""
        SELECT label, games, mean_score, mean_score_ci_low, mean_score_ci_high,
            exact_mean_score AS exact, score_gap AS above_optimum
        FROM shown ORDER BY position
        """,
    ),
    Printout(
        title="Shut the Box: boxes shut",
        sql="""
        SELECT label, games, shut_pct, shut_pct_ci_low, shut_pct_ci_high,
            exact_shut_pct AS exact_pct, shut_gap_pct AS below_optimum
        FROM shown ORDER BY position
        """,
    ),
)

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


class ShutTheBoxReporting(Reporting):
    figures = (
        Figure(
            name="mean_score",
            metric="score",
            comment="Mean score of the tiles left open.",
            higher_is_better=False,
            verdict="leaves {amount} {more} points open",
            claim="scores {amount} on average",
        ),
        Figure(
            name="shut_pct",
            metric="score",
            within=(0, 0),
            comment="Percentage of games in which every tile was shut.",
            higher_is_better=True,
            verdict="shuts the box {amount} percentage points {more} often",
            claim="shuts the box in {amount}% of games",
            more=("more", "less"),
        ),
        Figure(
            name="mean_turns",
            metric="turns",
            comment="Mean turns on which tiles were shut.",
            higher_is_better=True,
            verdict="lasts {amount} {more} turns",
        ),
    )
    summary = SUMMARY
    games_view = GAMES
    printouts = PRINTOUTS
    charts = CHARTS
    terms = MappingProxyType(
        {
            "exact": "The same figure, worked out without playing.",
            "above optimum, below optimum": "How far the exact figure is from the best possible.",
        }
    )
