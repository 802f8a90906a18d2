"""The metrics, figures, views, printed table and chart of any game in plain Python."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from parlour.games.contract import SIDE_COLUMNS, STRATEGY_OF_PLAYER, Chart, Figure, Printout
from parlour.games.contract import SqlView, sides_sql, without_options

_PAYOFF, _FIRST_SEAT, _MILLION = "payoff_millionths", "first_seat_millionths", 1_000_000
COLUMNS = (_PAYOFF, _FIRST_SEAT, "winner", "won", "moves")
NO_WINNER = -1

_MEAN_PAYOFF = Figure(
    name="mean_payoff",
    metric=_PAYOFF,
    divisor=_MILLION,
    comment="The strategy's payoff in a game, on average, for each of its seats.",
    higher_is_better=True,
    verdict="gets {amount} {more} a game",
    more=("more", "less"),
    claim="has a mean payoff of {amount}",
)
_MEAN_MOVES = Figure(
    name="mean_moves",
    metric="moves",
    comment="Mean moves in a game, of all seats together.",
    higher_is_better=False,
    verdict="takes {amount} {more} moves",
)
_FIRST_SEAT_PAYOFF = Figure(
    name="first_seat_payoff",
    metric=_FIRST_SEAT,
    divisor=_MILLION,
    comment="The payoff of the table's first seat, on average. All seats take turns at opening.",
    higher_is_better=True,
    verdict="gets {amount} {more} a game",
    more=("more", "less"),
)
_WIN_PCT = Figure(
    name="win_pct",
    metric="won",
    within=(1, 1),
    seat_metric="winner",
    comment="Percentage of games in which one of the strategy's seats alone has the most.",
    higher_is_better=True,
    verdict="wins {amount} percentage points {more} often",
    more=("more", "less"),
    claim="wins {amount}% of games outright",
)
OF_A_TEAM = (_MEAN_PAYOFF, _MEAN_MOVES)
OF_RIVALS = (_MEAN_PAYOFF, _FIRST_SEAT_PAYOFF, _WIN_PCT, _MEAN_MOVES)


def metrics_of(names: Sequence[str], payoffs: Sequence[float], moves: int) -> dict[str, int]:
    """Gives a game's metrics. A later strategy's payoff is named by its first seat."""
    return {**_of_payoffs(tuple(names), tuple(payoffs)), "moves": moves}


@lru_cache(maxsize=4096)
def _of_payoffs(names: tuple[str, ...], payoffs: tuple[float, ...]) -> dict[str, int]:
    most = max(payoffs)
    winner = payoffs.index(most) if payoffs.count(most) == 1 < len(payoffs) else NO_WINNER
    metrics = {
        _FIRST_SEAT: round(_MILLION * payoffs[0]),
        "winner": winner,
        "won": int(winner != NO_WINNER and names[winner] == names[0]),
    }
    for metric, seats in _sides(names):
        metrics[metric] = round(_MILLION * sum(map(payoffs.__getitem__, seats)) / len(seats))
    return metrics


def forfeited(
    names: Sequence[str], out: Sequence[int], metrics: Mapping[str, int]
) -> dict[str, int]:
    """Gives those that are `out` the lowest payoff of the game, and the others the highest.

    Where all had the same, they get one less.
    """
    paid = [metrics[metric] / _MILLION for metric, _ in _sides(tuple(names))]
    lowest = min(paid) - (min(paid) == max(paid))
    gone = {names[seat] for seat in out}
    found = metrics_of(names, [lowest if n in gone else max(paid) for n in names], metrics["moves"])
    winner = metrics["winner"]
    if winner == NO_WINNER or names[winner] in gone:
        winner = next((seat for seat, name in enumerate(names) if name not in gone), NO_WINNER)
    return found | {"winner": winner, "won": int(winner != NO_WINNER and names[winner] == names[0])}


@lru_cache(maxsize=64)
def _sides(names: tuple[str, ...]) -> list[tuple[str, list[int]]]:
    sides = ([n for n, each in enumerate(names) if each == name] for name in dict.fromkeys(names))
    return [(f"{_PAYOFF}_{seats[0]}" if seats[0] else _PAYOFF, seats) for seats in sides]


GAMES = SqlView(
    comment="Game by game. In game g, seat g mod the number of players is the game's own seat 0.",
    sql=f"""
        SELECT config_id, game_index, {_PAYOFF} / {_MILLION} AS payoff,
            {_FIRST_SEAT} / {_MILLION} AS first_seat_payoff, nullif(winner, {NO_WINNER}) AS winner,
            moves
        FROM played
    """,
    columns={
        "payoff": "The payoff of the first seat's strategy, for each of its seats.",
        "first_seat_payoff": "The payoff of the first seat.",
        "winner": "The seat that alone has the most, counted from 0; null if none has.",
        "moves": "The moves that were made.",
    },
)
_SOURCE = "left(params ->> '$.game.plugin_id', 6) AS source"
_SOURCE_COLUMN = {"source": "The mark of the version of the game's file: see the view plugins."}


def summary_of(title: str, *, rivals: bool) -> SqlView:
    if not rivals:
        return SqlView(
            comment=f"{title}, a row for each table.",
            sql=f"SELECT *, {_SOURCE} FROM measured",
            columns=_SOURCE_COLUMN,
        )
    payoff = f"value::DOUBLE / {_MILLION}"
    return SqlView(
        comment=f"{title}, a row for each strategy at a table.",
        sql=f"""
        WITH paid AS (
            SELECT config_id, metric, sum(value::HUGEINT * games) / sum(games) / {_MILLION} AS mean,
                mean_margin(sum(games), sum({payoff} * games), sum(({payoff}) ** 2 * games))
                    AS margin
            FROM histograms SEMI JOIN measured USING (config_id) GROUP BY ALL
        ), sides AS ({sides_sql("winner", "wins")})
        SELECT config_id, label, first_seat, measured.* EXCLUDE (config_id, label) REPLACE (
                {STRATEGY_OF_PLAYER} AS strategy, paid.mean AS mean_payoff,
                paid.mean - paid.margin AS mean_payoff_ci_low,
                paid.mean + paid.margin AS mean_payoff_ci_high,
                100 * wins / games AS win_pct, wilson_low(wins, games) AS win_pct_ci_low,
                wilson_high(wins, games) AS win_pct_ci_high
            ), player, seats_held, wins,
            100 - 100 * sum(wins) OVER (PARTITION BY config_id) / games AS tie_pct, {_SOURCE}
        FROM measured JOIN sides USING (config_id) JOIN paid USING (config_id)
        WHERE paid.metric = '{_PAYOFF}' || coalesce('_' || nullif(first_seat, 0), '')
        """,
        columns={
            **SIDE_COLUMNS,
            **_SOURCE_COLUMN,
            "wins": "The games in which one of the strategy's seats alone has the most.",
            "tie_pct": "Percentage of games in which no seat alone has the most.",
        },
    )


def printout_of(title: str, *, rivals: bool) -> Printout:
    """The mark of the game's file is left out unless the table has several."""
    label = f"""
        CASE WHEN count(DISTINCT source) OVER () > 1 THEN label
            ELSE {without_options("label", "source")} END
    """
    if not rivals:
        sql = f"SELECT {label} AS label, games, COLUMNS('^mean_payoff(_ci_.*)?$'), mean_moves"
        return Printout(title=f"{title}: payoffs", sql=f"{sql} FROM shown ORDER BY position")
    return Printout(
        title=f"{title}: payoffs, and games won outright",
        sql=f"""
        SELECT CASE first_seat WHEN 0 THEN {label} ELSE '' END AS seats, player AS strategy,
            mean_payoff, mean_payoff_ci_low, mean_payoff_ci_high,
            CASE WHEN seats_held < len(shown.seats) THEN win_pct END AS win_pct,
            CASE first_seat WHEN 0 THEN tie_pct END AS tie_pct,
            CASE first_seat WHEN 0 THEN mean_moves END AS moves
        FROM shown ORDER BY position, first_seat
        """,
    )


def chart_of(name: str) -> Chart:
    return Chart(
        title="What each strategy gets",
        kind="dots",
        sql=f"""
SELECT label AS panel, player AS y, mean_payoff AS x,
    mean_payoff_ci_low AS low, mean_payoff_ci_high AS high
FROM {name}_summary WHERE is_current AND seats_held < len(seats)
ORDER BY games DESC, label, mean_payoff DESC
""",
        x="Mean payoff",
        y="Strategy",
        value="mean payoff, with the 95% interval",
    )
