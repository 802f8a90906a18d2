"""Ways of looking at a workspace, and of writing sweeps for it."""

from pathlib import Path

import parlour


def rows(query, workspace=None):
    return list(parlour.sql(query, workspace=workspace).itertuples(index=False, name=None))


def value(query, workspace=None):
    [(found,)] = rows(query, workspace)
    return found


def results(workspace=None):
    """All that is stored of The Game, with each configuration's games boiled down to a hash."""
    games = """
        SELECT config_id, count(*), count(DISTINCT game_index),
            bit_xor(hash(game_index, cards_left))
        FROM the_game_games GROUP BY ALL ORDER BY ALL
    """
    found = rows("FROM histograms ORDER BY ALL", workspace), rows(games, workspace)
    assert all(found)
    return found


def last_run(column):
    return value(f"SELECT {column} FROM runs ORDER BY started_at DESC LIMIT 1")


def result_files(workspace, kind="**"):
    return sorted(workspace.glob(f"data/{kind}/*.parquet"))


def write_sweep(body, name="night.toml", top=""):
    Path(name).write_text(f'{top}\n[[simulate]]\ngame = "the_game"\n{body}\n')
    return name


FAULT_KEYS = {"strategy": "best_signals", "players": [3, 4], "games": 250_000}
