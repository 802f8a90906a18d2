"""The SQL by which a game for rivals gives each strategy at a table a row of its summary."""

STRATEGY_OF_PLAYER = "coalesce(params ->> ('$.seats[' || first_seat || '].name'), strategy)"
SIDE_COLUMNS = {
    "strategy": "The strategy that this row is about.",
    "player": "The strategy as it stands in `seats`, with its parameters and its version's hash.",
    "first_seat": "The first seat that the strategy holds, counted from 0.",
    "seats_held": "How many seats the strategy holds.",
}


def sides_sql(metric: str, count: str) -> str:
    """A row for each side, with as `count` the games in which a metric names one of its seats."""
    return f"""
        SELECT config_id, player, min(seat) AS first_seat, count(*) AS seats_held,
            coalesce(sum(named), 0)::BIGINT AS {count}
        FROM (
            SELECT config_id, unnest(seats) AS player, unnest(range(len(seats))) AS seat
            FROM measured
        ) LEFT JOIN (
            SELECT config_id, value AS seat, games AS named FROM histograms
            WHERE metric = '{metric}'
        ) USING (config_id, seat)
        GROUP BY ALL
    """
