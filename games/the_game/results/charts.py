"""What the report plots for The Game."""

from parlour.games.contract import Chart, without_options

# Rulesets as they come stand before those with changed parameters or options.
_BY_PLAYERS = f"""
SELECT 'empty_hand=' || empty_hand AS panel,
    {without_options("label", "players", "empty_hand")} AS series,
    players AS x, {{0}} AS y, {{0}}_ci_low AS low, {{0}}_ci_high AS high
FROM the_game_summary
WHERE is_current
ORDER BY contains(series, '='), avg(mean_cards_left) OVER (PARTITION BY series), series,
    panel DESC, x
"""

_DISTRIBUTIONS = f"""
SELECT format('players={{}}', players) AS panel,
    {without_options("label", "players")} AS series,
    value AS x, 100 * sum(h.games) OVER (PARTITION BY config_id ORDER BY value) / s.games AS y
FROM the_game_summary AS s JOIN histograms AS h USING (config_id)
WHERE is_current AND metric = 'cards_left'
QUALIFY empty_hand = max(empty_hand) OVER ()
ORDER BY contains(series, '='), avg(mean_cards_left) OVER (PARTITION BY series), series, panel, x
"""

_FIGURES = {
    "perfect_pct": "Perfect %",
    "excellent_pct": "Excellent %",
    "mean_cards_left": "Mean cards left",
}

CHARTS = (
    *(
        Chart(
            title=f"{name}, by ruleset and players",
            kind="lines",
            sql=_BY_PLAYERS.format(figure),
            x="Players",
            y=name,
            caption="Bands are 95% intervals, and may be thinner than the lines.",
        )
        for figure, name in _FIGURES.items()
    ),
    Chart(
        title="The distribution of cards left",
        kind="lines",
        sql=_DISTRIBUTIONS,
        x="Cards left, at most",
        y="Games (%)",
        caption="Cumulative, so the higher curve is the better. Where both were played, an empty "
        "hand sits out.",
    ),
)
