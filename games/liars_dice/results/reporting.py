"""The figures, warehouse views and printed tables of Liar's Dice."""

from types import MappingProxyType

from parlour.games.contract import SIDE_COLUMNS, STRATEGY_OF_PLAYER, Figure, Printout, Reporting
from parlour.games.contract import SqlView, sides_sql, without_options
from parlour.games.liars_dice.results.charts import CHARTS

# A strategy's metrics end in the number of its first seat: `bids_0`, `right_calls_3`.
#
# Moves in one game are not independent, so a rate's Wilson interval is taken over the number of
# independent trials that would give the variance seen between games. With r the rate, that variance
# is the sum of (hits - r * tries)^2, which the three sums of squares give without a cross term.
_SUMMARY = rf"""
WITH sides AS ({sides_sql("winner", "wins")}), moves AS (
    SELECT config_id,
        regexp_extract(metric, '(bids|calls|calzas)_\d+$', 1) AS move,
        try_cast(regexp_extract(metric, '\d+$') AS BIGINT) AS first_seat,
        regexp_matches(metric, '^(false|right)_') AS hit,
        regexp_matches(metric, '^(bids|calls|calzas)_') AS tried,
        sum(value::DOUBLE * games) AS total, sum(value::DOUBLE * value * games) AS squares
    FROM histograms SEMI JOIN measured USING (config_id)
    WHERE regexp_matches(metric, '(bids|calls|calzas)_\d+$')
    GROUP BY ALL
), rates AS (
    SELECT config_id, first_seat, move,
        sum(total) FILTER (tried) AS tries,
        sum(total) FILTER (hit) / nullif(tries, 0) AS rate,
        (1 - rate) * sum(squares) FILTER (hit) + rate * sum(squares) FILTER (NOT (hit OR tried))
            - rate * (1 - rate) * sum(squares) FILTER (tried) AS spread
    FROM moves GROUP BY config_id, first_seat, move
), weighed AS (
    SELECT *,
        CASE WHEN spread > 1e-6 THEN rate * (1 - rate) * tries * tries / spread ELSE tries END
            AS trials
    FROM rates WHERE tries > 0
), intervals AS (
    SELECT *, wilson_low(rate * trials, trials) AS low, wilson_high(rate * trials, trials) AS high
    FROM weighed
)
SELECT config_id, label,
    {STRATEGY_OF_PLAYER} AS strategy, player, seats,
    first_seat, seats_held, players, dice, faces, wild, sudden_death, games, wins,
    100 * wins / games AS win_pct,
    wilson_low(wins, games) AS win_pct_ci_low, wilson_high(wins, games) AS win_pct_ci_high,
    100 * seats_held / players AS fair_pct,
    wins * players / (games * seats_held) AS times_fair,
    coalesce(bid.tries, 0)::BIGINT AS bids, 100 * bid.rate AS false_bid_pct,
    bid.low AS false_bid_pct_ci_low, bid.high AS false_bid_pct_ci_high,
    coalesce(called.tries, 0)::BIGINT AS calls, 100 * called.rate AS right_call_pct,
    called.low AS right_call_pct_ci_low, called.high AS right_call_pct_ci_high,
    first_seat_win_pct, first_seat_win_pct_ci_low, first_seat_win_pct_ci_high,
    mean_rounds, mean_rounds_ci_low, mean_rounds_ci_high,
    seed, params, revision, is_current, bidding, palifico, calza,
    coalesce(claimed.tries, 0)::BIGINT AS calzas, 100 * claimed.rate AS right_calza_pct,
    claimed.low AS right_calza_pct_ci_low, claimed.high AS right_calza_pct_ci_high,
    palifico_switch, opens, sheds, wild_until_bid, calza_for_two
FROM measured JOIN sides USING (config_id)
LEFT JOIN (FROM intervals WHERE move = 'bids') AS bid USING (config_id, first_seat)
LEFT JOIN (FROM intervals WHERE move = 'calls') AS called USING (config_id, first_seat)
LEFT JOIN (FROM intervals WHERE move = 'calzas') AS claimed USING (config_id, first_seat)
"""

SUMMARY = SqlView(
    comment="Liar's Dice, a row for each strategy at a table, summed over its seats.",
    sql=_SUMMARY,
    columns={
        **SIDE_COLUMNS,
        "wins": "Games won by the strategy.",
        "fair_pct": "The percentage of games that it would win if all seats were equal.",
        "times_fair": "`win_pct` over `fair_pct`.",
        "bids": "Bids that it made.",
        "false_bid_pct": "Percentage of its bids that were false, called or not.",
        "false_bid_pct_ci_low": "Lower end of the 95% interval of `false_bid_pct`.",
        "false_bid_pct_ci_high": "Upper end of the 95% interval of `false_bid_pct`.",
        "calls": "Calls that it made.",
        "right_call_pct": "Percentage of its calls that caught a false bid.",
        "right_call_pct_ci_low": "Lower end of the 95% interval of `right_call_pct`.",
        "right_call_pct_ci_high": "Upper end of the 95% interval of `right_call_pct`.",
        "calzas": "Calzas that it claimed.",
        "right_calza_pct": "Percentage of its calzas that were exactly right.",
        "right_calza_pct_ci_low": "Lower end of the 95% interval of `right_calza_pct`.",
        "right_calza_pct_ci_high": "Upper end of the 95% interval of `right_calza_pct`.",
    },
)

GAMES = SqlView(
    comment="Liar's Dice, game by game.",
    sql="SELECT config_id, game_index, winner, rounds, won FROM played",
    columns={
        "winner": "The seat that won, counted from 0.",
        "rounds": "Rounds played, each roll of a sudden death included.",
        "won": "1 if the first seat's strategy won, in any of its seats, else 0.",
    },
)

_NAMED = r"""
    SELECT *, CASE WHEN bidding = 'perudo' AND (players = 2 OR palifico AND calza)
        THEN regexp_replace(
            label, ' wild=ones( \S+)? bidding=perudo( palifico=true calza=true)?', ' Perudo\1'
        ) ELSE label END AS named
    FROM shown
"""

PRINTOUTS = (
    Printout(
        title="Liar's Dice: games won, bids that were false, and calls that were right",
        # A mixed table's label shows its size already.
        sql=f"""
        SELECT CASE first_seat WHEN 0 THEN {without_options("named", "players")} ELSE '' END
                AS seats,
            player AS strategy, win_pct, win_pct_ci_low, win_pct_ci_high, fair_pct,
            false_bid_pct AS false_pct, right_call_pct AS right_pct
        FROM ({_NAMED}) WHERE seats_held < players ORDER BY position, first_seat
        """,
    ),
    Printout(
        title="Liar's Dice with one strategy in every seat: length, false bids and right calls",
        sql=f"""
        SELECT named AS seats, COLUMNS('^mean_rounds'), bids / games AS mean_bids,
            false_bid_pct AS false_pct, right_call_pct AS right_pct
        FROM ({_NAMED}) WHERE seats_held = players ORDER BY position
        """,
    ),
)


class LiarsDiceReporting(Reporting):
    figures = (
        Figure(
            name="win_pct",
            metric="won",
            within=(1, 1),
            seat_metric="winner",
            comment="Percentage of games won by the strategy, in any of its seats.",
            higher_is_better=True,
            verdict="wins {amount} percentage points {more} often",
            claim="wins {amount}% of games",
            more=("more", "less"),
        ),
        Figure(
            name="first_seat_win_pct",
            metric="winner",
            within=(0, 0),
            comment="Percentage of games won by the table's first seat.",
            higher_is_better=True,
            verdict="wins from the first seat {amount} percentage points {more} often",
            more=("more", "less"),
        ),
        Figure(
            name="mean_rounds",
            metric="rounds",
            comment="Mean rounds in a game.",
            higher_is_better=False,
            verdict="takes {amount} {more} rounds",
        ),
    )
    compared_by = "first_seat_win_pct"
    summary = SUMMARY
    games_view = GAMES
    printouts = PRINTOUTS
    charts = CHARTS
    terms = MappingProxyType(
        {
            "fair %": "What the strategy would win if all seats were equal.",
            "mean bids": "Mean bids in a game, of all seats together.",
            "false %": "Percentage of its bids that were false.",
            "right %": "Percentage of its calls that caught a false bid.",
        }
    )
    main_row = "first_seat = 0"
