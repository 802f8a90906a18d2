"""What the report plots for solves, whatever their game."""

from collections.abc import Iterator, Sequence

from parlour.games.contract import Chart
from parlour.results import shown_sql
from parlour.warehouse import Connection, literal

_MOST_INFOSETS = 64
_MOST_POLICIES = 4

_SOLVES = """(
    FROM solve_summary WHERE is_current
    QUALIFY row_number() OVER (PARTITION BY game, label ORDER BY nash_conv) = 1
)"""
"""Two revisions of a solver can both be current, under one label. The better stands for both."""

_CONVERGENCE = f"""
WITH solves AS (
    SELECT *, row_number() OVER (PARTITION BY game ORDER BY infosets DESC, label) AS place
    FROM {_SOLVES}
)
SELECT game || ' ' || label AS series, iteration AS x, c.nash_conv AS y
FROM convergence AS c JOIN solves USING (config_id)
WHERE iteration > 0 AND c.nash_conv > 0
ORDER BY place, series, x
"""

_VALUES = f"""
SELECT seat AS x, game || ' ' || label AS y, player_values[seat + 1] AS value,
    format('{{:.3f}}', round(value, 3) + 0) AS text
FROM {_SOLVES}, unnest(range(players)) AS seats(seat)
ORDER BY infosets, game, label, seat
"""

_POLICY = """
SELECT player || ': ' || infoset AS x, action AS y, 100 * probability AS value,
    if(count(DISTINCT x) OVER () <= 12, printf('%.0f%%', value), NULL) AS text
FROM policies
WHERE config_id = {}
ORDER BY player, infoset <> 'choose', length(infoset), split_part(infoset, '|', 2), infoset,
    length(action), action
"""


def solve_charts(connection: Connection, config_ids: Sequence[str] | None) -> Iterator[Chart]:
    yield Chart(
        title="Convergence",
        kind="lines",
        sql=_CONVERGENCE,
        x="Iterations",
        y="NashConv",
        logarithmic=True,
        caption="NashConv is what the players could gain by best responses, summed. It is 0 at an "
        "equilibrium, which these axes cannot show.",
    )
    yield Chart(
        title="Each seat's value",
        kind="heat",
        sql=_VALUES,
        x="Seat",
        y="Solve",
        value="Expected payoff",
        centre=0,
        caption="What each seat expects from one round, when all play the stored policy.",
    )
    small = connection.sql(f"""
        SELECT config_id, game, label FROM ({shown_sql("solve_summary", config_ids)})
        WHERE listed_from = 0 AND infosets <= {_MOST_INFOSETS}
        ORDER BY row_number() OVER (PARTITION BY game ORDER BY infosets DESC, nash_conv), game
        LIMIT {_MOST_POLICIES}
    """).fetchall()
    for config_id, game, label in small:
        yield Chart(
            title=f"The policy of {game} {label}",
            kind="heat",
            sql=_POLICY.format(literal(config_id)),
            x="Player: hand | moves so far",
            y="Action",
            value="Played (%)",
            caption="A hatched cell is an action that is not allowed there.",
        )
