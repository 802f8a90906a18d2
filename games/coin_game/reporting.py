"""The figures, warehouse views, printed table and chart of Spoof."""

from types import MappingProxyType

from parlour.games.contract import SIDE_COLUMNS, STRATEGY_OF_PLAYER, Chart, Figure, Printout
from parlour.games.contract import Reporting, SqlView, sides_sql

SUMMARY = SqlView(
    comment="Spoof, a row for each strategy at a table, summed over its seats.",
    sql=f"""
    SELECT config_id, label, {STRATEGY_OF_PLAYER} AS strategy, player, seats, first_seat,
        seats_held, players, coins, games, losses, 100 * losses / games AS loss_pct,
        wilson_low(losses, games) AS loss_pct_ci_low,
        wilson_high(losses, games) AS loss_pct_ci_high,
        100 * seats_held / players AS fair_pct,
        losses * players / (games * seats_held) AS times_fair,
        first_seat_loss_pct, first_seat_loss_pct_ci_low, first_seat_loss_pct_ci_high,
        mean_rounds, mean_rounds_ci_low, mean_rounds_ci_high, seed, params, revision, is_current
    FROM measured JOIN ({sides_sql("loser", "losses")}) USING (config_id)
    """,
    columns={
        **SIDE_COLUMNS,
        "losses": "Games lost by the strategy.",
        "fair_pct": "The percentage of games that it would lose if all seats were equal.",
        "times_fair": "`loss_pct` over `fair_pct`.",
    },
)

GAMES = SqlView(
    comment="Spoof, game by game.",
    sql="SELECT config_id, game_index, loser, rounds, lost FROM played",
    columns={
        "loser": "The seat that was left last, counted from 0.",
        "rounds": "Rounds played, with those in which nobody was right.",
        "lost": "1 if the first seat's strategy lost, in any of its seats, else 0.",
    },
)

LOSSES = Printout(
    title="Spoof: games lost",
    sql="""
    SELECT CASE first_seat WHEN 0 THEN label ELSE '' END AS seats, player AS strategy,
        loss_pct, loss_pct_ci_low, loss_pct_ci_high, fair_pct
    FROM shown WHERE seats_held < players ORDER BY position, first_seat
    """,
)

LENGTHS = Printout(
    title="Spoof with one strategy in every seat: how long a game is",
    sql="""
    SELECT label AS seats, games, COLUMNS('^mean_rounds')
    FROM shown WHERE seats_held = players ORDER BY position
    """,
)

TABLES = Chart(
    title="Who buys the drinks",
    kind="dots",
    sql="""
SELECT label AS panel, player AS y,
    loss_pct AS x, loss_pct_ci_low AS low, loss_pct_ci_high AS high, fair_pct AS mark
FROM coin_game_summary WHERE is_current AND seats_held < players
ORDER BY games DESC, panel, x
""",
    x="Loss %",
    y="Strategy",
    value="loss %, with the 95% interval",
    mark="fair %",
)


class SpoofReporting(Reporting):
    figures = (
        Figure(
            name="loss_pct",
            metric="lost",
            within=(1, 1),
            seat_metric="loser",
            comment="Percentage of games lost by the strategy, in any of its seats.",
            higher_is_better=False,
            verdict="loses {amount} percentage points {more} often",
            claim="loses {amount}% of games",
            more=("more", "less"),
        ),
        Figure(
            name="first_seat_loss_pct",
            metric="loser",
            within=(0, 0),
            comment="Percentage of games lost by the table's first seat.",
            higher_is_better=False,
            verdict="loses from the first seat {amount} percentage points {more} often",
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
    compared_by = "first_seat_loss_pct"
    summary = SUMMARY
    games_view = GAMES
    printouts = (LOSSES, LENGTHS)
    charts = (TABLES,)
    terms = MappingProxyType({"fair %": "What the strategy would lose if all seats were equal."})
    main_row = "first_seat = 0"
