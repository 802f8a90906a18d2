"""The options' defaults, and the tables that are printed."""

import duckdb
import pandas as pd

from parlour.games.the_game.game import GAME
from parlour.games.the_game.rules.options import TheGameRules


def printed(rows, seeds=0):
    shown = pd.DataFrame(rows, columns=["label", "players", "empty_hand", "excellent_pct"])
    shown = shown.assign(
        games=100, seed=seeds, mean_cards_left=1, perfect_pct=2, position=shown.index
    )
    with duckdb.connect() as connection:
        connection.register("shown", shown)
        return [connection.sql(each.sql).fetchall() for each in GAME.simulation.printouts]


def test_hand_size_follows_the_box():
    assert [TheGameRules(players=n).hand_size for n in range(1, 6)] == [8, 7, 6, 6, 6]
    assert TheGameRules(players=2, hand_size=7) == TheGameRules(players=2)


def test_variants_are_told_apart():
    sits_out, ends_game, headline = printed(
        [
            ("simple(reach=4) players=3 min_play=3", 3, "sits_out", 10),
            ("best empty_hand=ends_game", 4, "ends_game", 20),
        ]
    )
    assert sits_out == [("simple(reach=4) min_play=3", 3, 100, 1, 10, 2)]
    assert ends_game == [("best", 4, 100, 1, 20, 2)]
    assert headline == []


def test_a_seed_is_shown_only_if_it_differs():
    rows = [("best seed=7", 4, "sits_out", 10), ("simple seed=8", 4, "sits_out", 10)]
    assert [row[0] for row in printed(rows, [7, 8])[0]] == ["best seed=7", "simple seed=8"]
    assert [row[0] for row in printed(rows[:1], 7)[0]] == ["best"]


def test_headline_needs_all_four_team_sizes():
    rows = [(f"best players={n}", n, "sits_out", 10 * n) for n in range(1, 6)]
    rows += [(f"best players={n} empty_hand=ends_game", n, "ends_game", n) for n in range(2, 6)]
    rows += [(f"simple players={n}", n, "sits_out", 50) for n in range(1, 5)]
    assert printed(rows)[2] == [("best", 35, 3.5)]
