"""What the report plots for Liar's Dice."""

from parlour.games.contract import Chart, without_options

_LEAGUE = f"""
SELECT regexp_extract({without_options("label", "seed")}, 'players=[^()]*$') AS panel,
    list_filter(seats, lambda seat: seat <> player)[1] AS x, player AS y,
    sum(wins) * players / sum(games) AS value,
    format('{{:.1f}}%', 100 * sum(wins) / sum(games)) AS text
FROM liars_dice_summary
WHERE is_current AND seats_held = 1 AND list_unique(seats) = 2
GROUP BY panel, players, x, y
ORDER BY players, panel, contains(y, '='), avg(value) OVER (PARTITION BY y) DESC, y, x
"""

_TABLES = """
SELECT label AS panel, player AS y,
    win_pct AS x, win_pct_ci_low AS low, win_pct_ci_high AS high, fair_pct AS mark
FROM liars_dice_summary
WHERE is_current AND list_unique(seats) > 1
QUALIFY list_unique(seats) > 2 OR min(seats_held) OVER (PARTITION BY config_id) > 1
ORDER BY games DESC, panel, x DESC
"""

CHARTS = (
    Chart(
        title="The league",
        kind="heat",
        sql=_LEAGUE,
        x="In every other seat",
        y="Alone",
        value="Win % over fair %",
        centre=1,
        caption="The percentage of games that one strategy wins alone at a table of another, over "
        "all seat orders and seeds. The table has the intervals.",
    ),
    Chart(
        title="Mixed tables",
        kind="dots",
        sql=_TABLES,
        x="Win %",
        y="Strategy",
        value="win %, with the 95% interval",
        mark="fair %",
    ),
)
