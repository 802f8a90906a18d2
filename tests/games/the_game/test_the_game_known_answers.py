"""Figures from outside this code.

published.csv is the table of Robert Weinmeister's study (TheGameSimulation), 10,000 games a row.
decks.csv and the box's win rates come from a separate implementation of the same definitions.
"""

import csv
from pathlib import Path

import numpy as np
import pytest
from the_game_tables import built_in, cards_left, table_of

from parlour.games.the_game import play_deck


def rows(name, is_slow=lambda row: False):
    with Path(__file__).with_name(name).open() as file:
        listed = list(csv.DictReader(file))
    return [
        pytest.param(
            row, id=f"{row['strategy']}-{row['players']}", marks=[pytest.mark.slow] * is_slow(row)
        )
        for row in listed
    ]


@pytest.mark.parametrize("row", rows("published.csv", lambda row: row["players"] != "3"))
def test_published_row(row):
    team = [built_in(row["strategy"])] * int(row["players"])
    left = cards_left(table_of(team, empty_hand="ends_game"), 100_000)
    assert left.mean() == pytest.approx(float(row["mean_cards_left"]), abs=0.35)
    assert 100 * np.mean(left < 10) == pytest.approx(float(row["excellent_pct"]), abs=2)
    assert 100 * np.mean(left == 0) == pytest.approx(float(row["perfect_pct"]), abs=2)


@pytest.mark.parametrize("row", rows("decks.csv"))
def test_reference_deck(row):
    deck = map(int, row["deck"].split())
    options = {"players": int(row["players"]), "empty_hand": row["empty_hand"]}
    assert play_deck(deck, strategy=row["strategy"], **options) == int(row["cards_left"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategy", "expected"),
    [("best", [5.6, 12.4, 5.2, 8.1, 9.1]), ("best_full_signals", [4.8, 41.2, 30.7, 45.3, 52.3])],
)
def test_wins_by_the_rule_of_the_box(strategy, expected):
    tables = [table_of([built_in(strategy)] * players) for players in range(1, 6)]
    wins = [100 * np.mean(cards_left(table, 20_000) == 0) for table in tables]
    assert wins == pytest.approx(expected, abs=1.3)
