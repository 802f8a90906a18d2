"""The figures, warehouse views and printed tables of The Game."""

from parlour.games.contract import Figure, Printout, Reporting, SqlView, without_options
from parlour.games.the_game.results.charts import CHARTS

_SUMMARY = """
SELECT measured.* EXCLUDE on_fire, min_cards_left, max_cards_left, on_fire
FROM measured
LEFT JOIN (
    SELECT config_id, min(value) AS min_cards_left, max(value) AS max_cards_left
    FROM histograms
    WHERE metric = 'cards_left' AND games > 0
    GROUP BY config_id
) USING (config_id)
"""

# A label without the two options that are shown apart, nor a seed that all rows share.
_VARIANT = without_options(
    f"if((SELECT count(DISTINCT seed) FROM shown) = 1, {without_options('label', 'seed')}, label)",
    "players",
    "empty_hand",
)

_RESULTS = f"""
SELECT {_VARIANT} AS strategy, players, games,
    COLUMNS('^mean_cards_left'), COLUMNS('^excellent_pct'), COLUMNS('^perfect_pct')
FROM shown
WHERE empty_hand = '{{}}'
ORDER BY position
"""

_HEADLINE = f"""
WITH team_sizes AS (
    SELECT {_VARIANT} AS variant, empty_hand, players,
        sum(excellent_pct * games) / sum(games) AS excellent_pct, min(position) AS position
    FROM shown
    WHERE players >= 2
    GROUP BY ALL
), averages AS (
    SELECT variant, empty_hand, avg(excellent_pct) AS excellent_pct, min(position) AS position
    FROM team_sizes
    GROUP BY ALL
    HAVING count(*) = 4
)
SELECT variant AS strategy,
    any_value(excellent_pct) FILTER (empty_hand = 'sits_out') AS sits_out_pct,
    any_value(excellent_pct) FILTER (empty_hand = 'ends_game') AS ends_game_pct
FROM averages
GROUP BY variant
ORDER BY min(position)
"""


class TheGameReporting(Reporting):
    figures = (
        Figure(
            name="mean_cards_left",
            metric="cards_left",
            comment="Mean cards left in the hands and the deck at the end.",
            higher_is_better=False,
            verdict="leaves {amount} {more} cards",
            claim="leaves {amount} cards on average",
        ),
        Figure(
            name="excellent_pct",
            metric="cards_left",
            within=(0, 9),
            comment="Percentage of games that leave fewer than 10 cards.",
            higher_is_better=True,
            verdict="ends under 10 cards in {amount} {more} games in 100",
        ),
        Figure(
            name="perfect_pct",
            metric="cards_left",
            within=(0, 0),
            comment="Percentage of games in which every card is played.",
            higher_is_better=True,
            verdict="wins {amount} {more} games in 100",
            claim="plays a perfect game {amount}% of the time",
        ),
    )
    summary = SqlView(
        comment="The Game, a row for each configuration.",
        sql=_SUMMARY,
        columns={
            "min_cards_left": "Cards left in the best game.",
            "max_cards_left": "Cards left in the worst game.",
        },
    )
    games_view = SqlView(
        comment="The Game, game by game.",
        sql="FROM played",
        columns={"cards_left": "Cards left in the hands and the deck at the end."},
    )
    printouts = (
        Printout(title="The Game: an empty hand sits out", sql=_RESULTS.format("sits_out")),
        Printout(title="The Game: an empty hand ends it", sql=_RESULTS.format("ends_game")),
        Printout(title="The Game: excellent %, averaged over 2-5 players", sql=_HEADLINE),
    )
    charts = CHARTS
