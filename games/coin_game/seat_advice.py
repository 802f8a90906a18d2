"""What a solved round means for each seat: a table in words, and charts."""

from parlour.games.contract import Chart, Printout

# A guess is told as what it adds to the guesser's own coins, which for the first is all of it.
_ADVICE = """
WITH solves AS (
    FROM shown WHERE game = 'coin_game' AND payoff = 'win'
), moves AS (
    SELECT config_id, player, infoset = 'choose' AS is_hiding,
        action::INT - coalesce(try_cast(split_part(infoset, '|', 1) AS INT), 0) AS move,
        round(sum(likelihood * probability), 2) AS share
    FROM (FROM policies SEMI JOIN solves USING (config_id))
    JOIN infosets USING (config_id, player, infoset)
    GROUP BY ALL
)
SELECT config_id, player,
    CASE WHEN NOT bool_or(is_hiding) THEN 'as dealt'
        WHEN max(share) FILTER (is_hiding) - min(share) FILTER (is_hiding) < 0.1 THEN 'any, evenly'
        ELSE string_agg(format('{} ({:.0f}%)', move, 100 * share), ', ' ORDER BY share DESC, move)
            FILTER (is_hiding AND share >= 0.1)
    END AS hides,
    CASE WHEN player > 0 THEN 'mostly ' ELSE '' END || 'own + ' || concat_ws(
        CASE count(*) FILTER (is_usual) WHEN 2 THEN ' or ' ELSE ' to ' END,
        min(move) FILTER (is_usual),
        nullif(max(move) FILTER (is_usual), min(move) FILTER (is_usual))
    ) AS guesses
FROM (
    SELECT *, NOT is_hiding AND share >= CASE player WHEN 0 THEN 0.2 ELSE 0.6 END
        * max(share) OVER (PARTITION BY config_id, player, is_hiding) AS is_usual
    FROM moves
)
GROUP BY config_id, player
"""

SEATS = Printout(
    title="The coin game: each seat's chance, its range over equilibria, and how to play",
    sql=f"""
    SELECT CASE player WHEN 0 THEN label ELSE '' END AS rules, player + 1 AS guesser,
        format('{{:.1f}}%', 100 * player_values[player + 1]) AS wins,
        CASE WHEN paths_converged > 1 THEN format(
            '{{:.1f}} to {{:.1f}}', 100 * player_values_low[player + 1],
            100 * player_values_high[player + 1]
        ) END AS range,
        hides, guesses
    FROM shown JOIN ({_ADVICE}) USING (config_id) ORDER BY position, player
    """,
)

_SOLVES = """
    FROM solve_summary WHERE game = 'coin_game' AND payoff = 'win' AND is_best
"""
_LARGEST_FIRST = "coins DESC, players DESC, hands"

_CHANCES = f"""
SELECT label AS panel, 'guesser ' || seat AS y, 100 * player_values[seat] AS x,
    100 * coalesce(player_values_low, player_values)[seat] AS low,
    100 * coalesce(player_values_high, player_values)[seat] AS high
FROM ({_SOLVES}), unnest(range(1, players + 1)) AS seats(seat)
ORDER BY {_LARGEST_FIRST}, seat
"""

_HIDING = f"""
SELECT label AS panel, action AS x, 'guesser ' || (player + 1) AS y, 100 * probability AS value,
    format('{{:.0f}}%', value) AS text
FROM policies JOIN ({_SOLVES}) USING (config_id) WHERE infoset = 'choose'
ORDER BY {_LARGEST_FIRST}, player, action::INT
"""

_FIRST_GUESS = f"""
SELECT label AS panel, action AS x, rtrim(infoset, '|') AS y, 100 * probability AS value
FROM policies JOIN ({_SOLVES}) USING (config_id) WHERE ends_with(infoset, '|')
ORDER BY {_LARGEST_FIRST}, y::INT, action::INT
"""

SEAT_CHARTS = (
    Chart(
        title="The coin game: each seat's chance of winning a round",
        kind="dots",
        sql=_CHANCES,
        x="Rounds won (%)",
        y="Seat",
        value="the stored equilibrium, with the range of those found",
        caption="There are many equilibria. The range is over the paths that met the target.",
    ),
    Chart(
        title="The coin game: how many coins to hide",
        kind="heat",
        sql=_HIDING,
        x="Coins hidden",
        y="Seat",
        value="Rounds (%)",
    ),
    Chart(
        title="The coin game: the first guess",
        kind="heat",
        sql=_FIRST_GUESS,
        x="Guess",
        y="Coins in hand",
        value="Guessed (%)",
    ),
)
