"""Whole two-player games, worked out from the solves of their rounds: a view, a table, charts."""

from parlour.games.contract import Chart, Printout, SqlView
from parlour.games.liars_dice.rules import MOST_SOLVED_DICE

# Whoever loses a round opens the next. So with a dice against b, the opener is left with
# W(a - 1, b) after losing, and with 1 - W(b - 1, a) after winning. The opener's policy wins the
# round with a chance from p_low to 1, and the other's holds it to between 0 and p_high. Taking the
# worse end of each range keeps the bounds true even if losing a die were ever the better outcome.
_MATCHES = f"""
WITH RECURSIVE solved AS (
    SELECT faces, wild, bidding, dice, opponent_dice, config_id,
        greatest(0, (1 + value_low) / 2) AS p_low, least(1, (1 + value_high) / 2) AS p_high
    FROM solve_summary WHERE game = 'liars_dice' AND is_best
), rounds AS (
    SELECT faces, wild, bidding, dice, opponent_dice, config_id,
        coalesce(p_low, 0) AS p_low, coalesce(p_high, 1) AS p_high
    FROM (
        SELECT DISTINCT faces, wild, bidding, a.range AS dice, b.range AS opponent_dice
        FROM solved, range(1, {MOST_SOLVED_DICE + 1}) AS a, range(1, {MOST_SOLVED_DICE + 1}) AS b
    ) LEFT JOIN solved USING (faces, wild, bidding, dice, opponent_dice)
), games(faces, wild, bidding, dice, opponent_dice, low, high, is_whole) AS (
    SELECT DISTINCT faces, wild, bidding, 0::BIGINT, 1::BIGINT, 0::DOUBLE, 0::DOUBLE, true
    FROM solved
    UNION ALL
    SELECT faces, wild, bidding, dice, opponent_dice,
        least(won_low, p_low * won_low + (1 - p_low) * lost_low),
        greatest(lost_high, p_high * won_high + (1 - p_high) * lost_high), is_whole
    FROM (
        SELECT r.faces, r.wild, r.bidding, r.dice, r.opponent_dice, r.p_low, r.p_high,
            coalesce(max(low) FILTER (g.dice = r.dice - 1), 0) AS lost_low,
            coalesce(max(high) FILTER (g.dice = r.dice - 1), 0) AS lost_high,
            1 - coalesce(max(high) FILTER (g.opponent_dice = r.dice), 0) AS won_low,
            1 - coalesce(max(low) FILTER (g.opponent_dice = r.dice), 0) AS won_high,
            bool_and(g.is_whole AND r.config_id IS NOT NULL) AS is_whole
        FROM games AS g JOIN rounds AS r
        ON r.faces = g.faces AND r.wild = g.wild AND r.bidding = g.bidding
            AND r.dice + r.opponent_dice = g.dice + g.opponent_dice + 1
        WHERE g.dice = r.dice - 1 OR g.opponent_dice = r.dice
        GROUP BY r.faces, r.wild, r.bidding, r.dice, r.opponent_dice, r.p_low, r.p_high
    )
)
SELECT dice, opponent_dice, faces, wild, bidding,
    100 * low AS win_pct_low, 100 * high AS win_pct_high,
    CASE WHEN dice = opponent_dice THEN 50 * (low + 1 - high) END AS solved_win_pct_low,
    100 * p_low AS round_win_pct_low, 100 * p_high AS round_win_pct_high,
    is_whole AS all_rounds_solved, config_id
FROM games JOIN solved USING (faces, wild, bidding, dice, opponent_dice)
ORDER BY faces, wild, bidding, dice, opponent_dice
"""

MATCHES = SqlView(
    comment="Liar's Dice for two, to the last die: proved bounds, from each round that is solved.",
    sql=_MATCHES,
    columns={
        "win_pct_low": "The opener's chance of winning the whole game is at least this.",
        "win_pct_high": "And at most this, when both play their best.",
        "solved_win_pct_low": "With equal dice and the opener drawn at random, what the strategy "
        "solved wins at least, against any opponent.",
        "round_win_pct_low": "The opener's chance of winning this round is at least this.",
        "round_win_pct_high": "And at most this.",
        "all_rounds_solved": "False if a round that may follow has no solve. The bounds then hold "
        "however it goes, and are wide.",
        "config_id": "The solve of this round: of several, the one nearest to an equilibrium.",
    },
)

_RULES = """concat_ws(' ', 'faces=' || faces, 'wild=' || wild, 'bidding=' || bidding)"""

WHOLE_GAMES = Printout(
    title="Liar's Dice to the last die: what the opener wins, and solved against anyone at least",
    sql=f"""
    SELECT {_RULES} AS rules, dice,
        format('{{:.1f}} to {{:.1f}}%', floor(10 * win_pct_low) / 10, ceil(10 * win_pct_high) / 10)
            AS opener,
        format('{{:.1f}}%', floor(10 * solved_win_pct_low) / 10) AS solved
    FROM liars_dice_matches SEMI JOIN shown USING (config_id)
    WHERE all_rounds_solved AND dice = opponent_dice AND dice > 1
    """,
)

_TABLE = f"""
SELECT {_RULES} AS panel, opponent_dice AS x, dice AS y,
    (win_pct_low + win_pct_high) / 2 AS value,
    format('{{:.1f}}±{{:.1f}}', value, ceil(5 * (win_pct_high - win_pct_low)) / 10) AS text
FROM liars_dice_matches WHERE all_rounds_solved
QUALIFY count(*) OVER (PARTITION BY panel) > 1
ORDER BY count(*) OVER (PARTITION BY panel) DESC, panel, y, x
"""

_OPENINGS = """
WITH largest AS (
    SELECT DISTINCT ON (faces, wild, bidding) config_id, label, faces, dice + opponent_dice AS size,
        CASE wild WHEN 'ones' THEN 1 WHEN 'highest' THEN faces END AS wild_face
    FROM solve_summary SEMI JOIN liars_dice_matches USING (config_id)
    ORDER BY faces, wild, bidding, size DESC, dice DESC
), hands AS (
    SELECT config_id, infoset, likelihood, max((held, face)) AS longest
    FROM (
        SELECT *, len(list_filter(
            string_split(rtrim(infoset, '|'), CASE WHEN faces < 10 THEN '' ELSE '-' END)::INT[],
            lambda die: die IN (face, wild_face)
        )) AS held
        FROM infosets JOIN largest USING (config_id), unnest(range(1, faces + 1)) AS faces(face)
        WHERE ends_with(infoset, '|')
    )
    GROUP BY ALL
)
SELECT label AS panel, action AS x, format('{} × {}', longest[1], longest[2]) AS y,
    100 * sum(likelihood * probability) / sum(likelihood) AS value
FROM policies JOIN hands USING (config_id, infoset) JOIN largest USING (config_id)
WHERE ends_with(infoset, '|')
GROUP BY label, size, action, longest
QUALIFY max(value) OVER (PARTITION BY panel, x) >= 1
ORDER BY size DESC, panel, longest, string_split(x, 'x')::INT[]
"""

MATCH_CHARTS = (
    Chart(
        title="Liar's Dice for two: the opener's chance of winning the whole game",
        kind="heat",
        sql=_TABLE,
        x="The other's dice",
        y="The opener's dice",
        value="Games won (%)",
        centre=50,
        caption="Both play their best to the last die. The ± is proved, and no sampling error.",
    ),
    Chart(
        title="Liar's Dice for two: opening bids by hand",
        kind="heat",
        sql=_OPENINGS,
        x="Opening bid",
        y="Most matches in hand × their face",
        value="Played (%)",
        caption="The largest round that is solved. Hands are grouped by the face that they match "
        "most, the higher of two that tie. The view policies has each hand by itself.",
    ),
)
