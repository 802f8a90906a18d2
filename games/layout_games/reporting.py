"""The figure, warehouse views, printed table and chart of a game that is played from its layout."""

from parlour.games.contract import SIDE_COLUMNS, STRATEGY_OF_PLAYER, Chart, Figure, Printout
from parlour.games.contract import SqlView

PAYOFF, MILLION = "payoff_millionths", 1_000_000
OPENERS_PAYOFF = "opener_millionths"
"""A metric that is only worked out exactly, at a table with one strategy in every seat."""

MEAN_PAYOFF = Figure(
    name="mean_payoff",
    metric=PAYOFF,
    divisor=MILLION,
    is_payoff=True,
    comment="What the strategy wins in a game, on average, for each of its seats.",
    higher_is_better=True,
    verdict="wins {amount} {more} a game",
    more=("more", "less"),
    claim="has a mean payoff of {amount}",
)

GAMES = SqlView(
    comment="Game by game. Game g is opened by seat g mod the number of players.",
    sql=f"SELECT config_id, game_index, {PAYOFF} / {MILLION} AS payoff FROM played",
    columns={"payoff": "What the first seat's strategy won, for each of its seats."},
)


def summary_of(title: str) -> SqlView:
    payoff = f"value::DOUBLE / {MILLION}"
    return SqlView(
        comment=f"{title}, a row for each strategy at a table.",
        sql=f"""
        WITH sides AS (
            SELECT config_id, player, min(seat) AS first_seat, count(*) AS seats_held,
                '{PAYOFF}' || coalesce('_' || nullif(min(seat), 0), '') AS metric
            FROM (
                SELECT config_id, unnest(seats) AS player, unnest(range(len(seats))) AS seat
                FROM measured
            ) GROUP BY config_id, player
        ), played AS (
            SELECT config_id, metric, sum(value::HUGEINT * games) / sum(games) / {MILLION} AS mean,
                mean_margin(sum(games), sum({payoff} * games), sum(({payoff}) ** 2 * games))
                    AS margin
            FROM histograms GROUP BY ALL
        ), exact AS (
            SELECT config_id, metric, sum({payoff} * probability) AS exact_mean_payoff
            FROM exact_distributions GROUP BY ALL
        )
        SELECT config_id, label, first_seat, measured.* EXCLUDE (config_id, label) REPLACE (
                {STRATEGY_OF_PLAYER} AS strategy, mean AS mean_payoff,
                mean - margin AS mean_payoff_ci_low, mean + margin AS mean_payoff_ci_high
            ), exact_mean_payoff, player, seats_held, exact_opener_payoff
        FROM measured JOIN sides USING (config_id) JOIN played USING (config_id, metric)
        LEFT JOIN exact USING (config_id, metric) LEFT JOIN (
            SELECT config_id, exact_mean_payoff AS exact_opener_payoff FROM exact
            WHERE metric = '{OPENERS_PAYOFF}'
        ) USING (config_id)
        """,
        columns={
            **SIDE_COLUMNS,
            "exact_mean_payoff": "The same, worked out without playing.",
            "exact_opener_payoff": "What the player who goes first wins on average, worked out "
            "without playing. Null unless one strategy has every seat.",
        },
    )


def printouts_of(title: str) -> tuple[Printout, ...]:
    """A strategy that only wins from itself has a mean of 0, which is left out."""
    payoffs = Printout(
        title=f"{title}: payoffs",
        sql="""
        SELECT CASE first_seat WHEN 0 THEN label ELSE '' END AS seats, player AS strategy,
            mean_payoff, mean_payoff_ci_low, mean_payoff_ci_high, exact_mean_payoff AS exact
        FROM shown WHERE exact_opener_payoff IS NULL OR abs(exact_mean_payoff) > 1e-6
        ORDER BY position, first_seat
        """,
    )
    opener = Printout(
        title=f"{title} with one strategy in every seat: what it pays to go first",
        sql="""
        SELECT label AS seats, exact_opener_payoff
        FROM shown WHERE exact_opener_payoff IS NOT NULL ORDER BY position
        """,
    )
    return payoffs, opener


def chart_of(name: str) -> Chart:
    return Chart(
        title="What each strategy wins",
        kind="dots",
        sql=f"""
SELECT label AS panel, player AS y, mean_payoff AS x,
    mean_payoff_ci_low AS low, mean_payoff_ci_high AS high, exact_mean_payoff AS mark
FROM {name}_summary WHERE is_current AND seats_held < players
ORDER BY games DESC, panel, x DESC
""",
        x="Mean payoff",
        y="Strategy",
        value="mean payoff, with the 95% interval",
        mark="exact",
    )
