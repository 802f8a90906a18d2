-- What does each column mean?
SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'the_game_summary'

-- The best strategy for each size of team
SELECT players, arg_min(label, mean_cards_left) AS best, min(mean_cards_left) AS cards_left
FROM the_game_summary WHERE is_current GROUP BY players ORDER BY players

-- A figure against a parameter
SELECT (params ->> '$.strategy.reach')::INT AS reach, COLUMNS('^mean_cards_left')
FROM the_game_summary WHERE strategy = 'simple' AND players = 3 ORDER BY reach

-- What did the last run add?
SELECT label, games_after - games_before AS added, games_after AS total
FROM run_configs JOIN configs USING (config_id)
WHERE run_id = (SELECT arg_max(run_id, started_at) FROM runs)

-- The worst games, for `parlour replay`
SELECT config_id, game_index, cards_left FROM the_game_games ORDER BY cards_left DESC LIMIT 3

-- A figure of your own, over all games and with its interval
SELECT label, sum(h.games) FILTER (value <= 3) AS hits, sum(h.games) AS trials,
    100 * hits / trials AS pct, wilson_low(hits, trials) AS low, wilson_high(hits, trials) AS high
FROM histograms h JOIN configs USING (config_id) WHERE metric = 'cards_left' GROUP BY label

-- A paired difference
FROM compare(
    (SELECT config_id FROM configs WHERE label = 'simple players=2'),
    (SELECT config_id FROM configs WHERE label = 'best players=2'),
    metric := 'perfect_pct'
)
