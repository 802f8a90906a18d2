"""The views of playtests, over the metrics of `games/agents/playtest_table.py`."""

from collections.abc import Mapping, Sequence

from parlour.warehouse import literal
from parlour.warehouse.views.descriptions import SimulatedGame, View, shared_options

_ENDS = {"": "estimate", "_ci_low": "low", "_ci_high": "high"}

# A row for each configuration and metric, with its mean and that mean's interval.
_MEANS = """
    SELECT config_id, metric, n, total, squares, unit * total / n AS estimate,
        CASE WHEN is_share THEN wilson_low(total, n) ELSE estimate - margin END AS low,
        CASE WHEN is_share THEN wilson_high(total, n) ELSE estimate + margin END AS high,
        amounts
    FROM (
        SELECT *, unit * mean_margin(n, total, squares) AS margin FROM (
            SELECT config_id, metric, metric = 'drawn' OR ends_with(metric, 'won') AS is_share,
                CASE WHEN is_share THEN 100 WHEN ends_with(metric, 'millionths') THEN 1e-6
                    WHEN metric = 'winners' OR ends_with(metric, 'edge') THEN 100 / len(seats)
                    ELSE 1 END AS unit,
                sum(games)::DOUBLE AS n, sum(value::HUGEINT * games)::DOUBLE AS total,
                sum(value::DOUBLE ** 2 * games) AS squares, count(*) FILTER (value <> 0) AS amounts
            FROM histograms JOIN _stored.configs() USING (config_id)
            WHERE starts_with(kind, 'playtest') GROUP BY config_id, metric, seats
        )
    )
"""

# The interval of a percentile runs between two ranks. Past the longest game it has no end.
_LONG_GAMES = """
    SELECT config_id, min(value) FILTER (20 * up_to >= 19 * n) AS moves_p95,
        min(value) FILTER (up_to >= round(0.95 * n - reach)) AS moves_p95_ci_low,
        min(value) FILTER (up_to >= round(0.95 * n + reach) + 1) AS moves_p95_ci_high
    FROM (
        SELECT config_id, value, sum(games) OVER (PARTITION BY config_id ORDER BY value) AS up_to,
            sum(games) OVER (PARTITION BY config_id) AS n, _stored.z() * sqrt(0.0475 * n) AS reach
        FROM histograms WHERE metric = 'moves'
    ) GROUP BY config_id
"""

# Moves in one game are not independent, so the interval goes by how games differ. With r the mean,
# that is the sum of (choices - r * moves)^2, which the three sums of squares give.
_CHOICES = """
    SELECT config_id, r AS mean_choices, r - margin AS mean_choices_ci_low,
        r + margin AS mean_choices_ci_high
    FROM (
        SELECT config_id, choices.total / nullif(moves.total, 0) AS r,
            (1 - r) * choices.squares + (r * r - r) * moves.squares + r * spare.squares AS spread,
            mean_margin(moves.n, 0, spread) / nullif(moves.estimate, 0) AS margin
        FROM (FROM means WHERE metric = 'moves') AS moves
        JOIN (FROM means WHERE metric = 'choices') AS choices USING (config_id)
        JOIN (FROM means WHERE metric = 'spare_choices') AS spare USING (config_id)
    )
"""

_METRIC_OF = {
    "first_mover_win_pct": "place_1_won",
    "fair_pct": "winners",
    "draw_pct": "drawn",
    "mean_moves": "moves",
    "skill_win_pct": "seat_0_won",
    "first_mover_edge": "place_1_edge",
    "first_mover_gain": "place_1_gain_millionths",
    "skill_edge": "seat_0_edge",
    "skill_gain": "seat_0_gain_millionths",
    "mean_payoff": "payoff_millionths",
}
_FAIR = "The percentage of games that a seat would win if all places were equal."
_FIGURES = {
    "first_mover_win_pct": "Percentage of games won by whoever moves first. A seat wins if none "
    "has a higher payoff and some have a lower one. Null in a game without rivals.",
    "fair_pct": _FAIR,
    "draw_pct": "Percentage of games in which all rivals get the same payoff.",
    "mean_moves": "Mean moves in a game, of all seats together.",
    "moves_p95": "The fewest moves within which 95% of games end.",
    "mean_choices": "The mean number of legal moves, over all moves made.",
    "skill_win_pct": "Percentage of games won by one seat of the strategy among random rivals.",
    "first_mover_edge": "first_mover_win_pct less fair_pct, in percentage points.",
    "first_mover_gain": "The first mover's payoff less the mean of the table, on average.",
    "skill_edge": "skill_win_pct less what is fair at that table, in percentage points.",
    "skill_gain": "The payoff of that seat less the mean of its table, on average. In a game "
    "without rivals, mean_payoff less that of a table of random players.",
    "mean_payoff": "A seat's payoff, on average, with the strategy in every seat.",
}
_OF_PLACES = {
    "win_pct": "Percentage of games won from this place.",
    "edge": "win_pct less fair_pct, in percentage points.",
    "gain": "The payoff from this place less the mean of the table, on average.",
}


def _with_intervals(comments: Mapping[str, str]) -> dict[str, str]:
    return {
        name + ending: f"The {end} end of the 95% interval of {name}." if ending else comment
        for name, comment in comments.items()
        for ending, end in _ENDS.items()
    }


PLAYTEST_COLUMNS = {
    "games": "The games with the strategy in every seat.",
    **_with_intervals(_FIGURES),
    "has_stakes": "Whether some wins were larger than others, as with chips or points.",
    "skill_games": "The games at the table with random players.",
    "skill_config_id": "The config_id of that table.",
}


def playtest_views(games: Sequence[SimulatedGame]) -> list[View]:
    return [_playtests(games), _places()]


def _playtests(games: Sequence[SimulatedGame]) -> View:
    options, comments = shared_options(
        {each.name: each.options for each in games}, PLAYTEST_COLUMNS
    )
    of_skill = (f"{name}{end}" for name in ("skill_win_pct", "skill_edge") for end in _ENDS)
    # Without rivals, the table of random players has no seat of the strategy, and serves them all.
    query = f"""
        WITH means AS MATERIALIZED ({_MEANS}), tables AS MATERIALIZED (
            SELECT *, concat_ws(
                ' ', game, seed, split_part(revision, '+', 1),
                json_merge_patch(params, '{{"strategy": null, "seats": null}}'),
                CASE WHEN draw_pct IS NOT NULL
                    THEN coalesce(params -> '$.seats[0]', params -> '$.strategy') END
            ) AS subject
            FROM configs JOIN (
                SELECT config_id, {_pivoted(_METRIC_OF)},
                    max(amounts) FILTER (metric = 'stake_millionths') > 1 AS has_stakes
                FROM means GROUP BY config_id
            ) USING (config_id)
        ), joined AS (
            SELECT own.* REPLACE (
                    {"".join(f"skill.{name} AS {name}, " for name in of_skill)}
                    coalesce(skill.skill_gain, over_random) AS skill_gain,
                    coalesce(skill.skill_gain_ci_low, over_random - margin) AS skill_gain_ci_low,
                    coalesce(skill.skill_gain_ci_high, over_random + margin) AS skill_gain_ci_high,
                    coalesce(own.has_stakes OR skill.has_stakes, own.has_stakes) AS has_stakes
                ), skill.games AS skill_games, skill.config_id AS skill_config_id
            FROM (FROM tables WHERE kind = 'playtest') AS own
            LEFT JOIN (FROM tables WHERE kind = 'playtest_skill') AS skill USING (subject),
            LATERAL (
                SELECT own.mean_payoff - skill.mean_payoff AS over_random, sqrt(
                    (own.mean_payoff - own.mean_payoff_ci_low) ** 2
                    + (skill.mean_payoff - skill.mean_payoff_ci_low) ** 2
                ) AS margin
            )
        )
        SELECT config_id, game, label, seats[1] AS strategy,
            {", ".join([*options, *PLAYTEST_COLUMNS])}, seed, params, revision, is_current
        FROM joined JOIN ({_LONG_GAMES}) USING (config_id) JOIN ({_CHOICES}) USING (config_id)
    """
    strategy = "The strategy in every seat, with the parameters that are not at their defaults."
    return View(
        name="playtests",
        comment="Whether each set of rules is fair, how long a game is, and whether skill counts.",
        sql=query,
        columns={**comments, "strategy": strategy, **PLAYTEST_COLUMNS},
    )


def _places() -> View:
    metrics = {"win_pct": "won", "edge": "edge", "gain": "gain_millionths"}
    return View(
        name="playtest_places",
        comment="How each place in the order of play does, in each playtest of rivals.",
        sql=rf"""
            SELECT config_id, game, label, place, {", ".join(_with_intervals(_OF_PLACES))},
                win_pct - edge AS fair_pct, games, is_current
            FROM configs JOIN (
                SELECT config_id, place, {_pivoted(metrics)} FROM (
                    SELECT * REPLACE (regexp_replace(metric, '^place_\d+_', '') AS metric),
                        TRY_CAST(split_part(metric, '_', 2) AS BIGINT) AS place
                    FROM ({_MEANS}) WHERE starts_with(metric, 'place_')
                ) GROUP BY config_id, place
            ) USING (config_id)
            WHERE kind = 'playtest'
        """,
        columns={
            "place": "1 for whoever moves first, 2 for the next seat to move, and so on.",
            **_with_intervals(_OF_PLACES),
            "fair_pct": _FAIR,
        },
    )


def _pivoted(metrics: Mapping[str, str]) -> str:
    """Gives the aggregates over `_MEANS` that make a column, with its interval, of each metric."""
    return ", ".join(
        f"max({end}) FILTER (metric = {literal(metric)}) AS {name}{ending}"
        for name, metric in metrics.items()
        for ending, end in _ENDS.items()
    )
