"""Tournaments, from the command, from Python and as a block of a sweep."""

import math
import re
from pathlib import Path

import pytest
from stored import last_run, rows, value

import parlour

BOTS = ["random", "odds", "inference"]


def test_rivals_meet_in_both_seats_and_a_newcomer_plays_only_its_own_pairings(cli):
    first = cli("tournament", "liars_dice", *BOTS, "dice=2", "games=300", "--format=json").rows
    assert [row["strategy"] for row in first] == BOTS[::-1]
    assert all(row["rating_ci_low"] < row["rating"] < row["rating_ci_high"] for row in first)
    assert sorted(tuple(seats) for (seats,) in rows("SELECT seats FROM configs")) == sorted(
        (a, b) for a in BOTS for b in BOTS if a != b
    )
    wins = "SELECT avg(win_pct) FROM liars_dice_summary WHERE strategy = 'odds'"
    wins += " AND 'inference' IN seats"
    score = "SELECT score FROM head_to_head WHERE strategy = 'odds' AND opponent = 'inference'"
    assert value(score) == pytest.approx(value(wins))

    again = cli("tournament", "liars_dice", *BOTS, "dice=2", "games=300", "--format=json").rows
    assert (again, last_run("games_played")) == (first, 0)
    shown = cli(
        "tournament", "liars_dice", *BOTS, "personality(craziness=0.1)", "dice=2", "games=300"
    )
    assert last_run("games_played") == 6 * 300
    assert "Head to head: games won (%)" in shown.out
    assert rows("SELECT is_current, count(*) FROM standings GROUP BY ALL ORDER BY ALL") == [
        (False, 3),
        (True, 4),
    ]

    assert (
        cli("prune", value("SELECT min(config_id) FROM configs WHERE 'odds' IN seats"), "-y").status
        == 0
    )
    assert value("SELECT count(*) FROM standings WHERE is_current") < 4


def test_two_rivals_are_as_far_apart_as_elo_says(workspace):
    frame = parlour.tournament("liars_dice", "odds", "inference", games=2000)
    won = value("SELECT score / 100 FROM head_to_head WHERE strategy = 'inference'")
    assert frame.rating[0] - frame.rating[1] == pytest.approx(
        400 * math.log10(won / (1 - won)), abs=1
    )


def test_where_the_figure_is_losses_the_fewest_come_first(workspace):
    frame = parlour.tournament("spoof", ["random", "reader"], players=3, games=2000)
    assert frame.strategy.tolist() == ["reader", "random"]


def test_solo_strategies_are_rated_by_their_figure_and_ties_are_named(cli):
    same = "simple(hold_pairs=false, reach=0)", "simple(reach=0)"
    result = cli("tournament", "the_game", "best", *same, "players=2", "games=300")
    assert "cannot be told apart at this sample size: simple(" in " ".join(result.out.split())
    rated = parlour.sql("SELECT rating, rating_ci_low FROM standings ORDER BY 1")
    summed = parlour.sql(
        "SELECT COLUMNS('mean_cards_left($|_ci_low)') FROM the_game_summary ORDER BY 1"
    )
    assert rated.to_numpy() == pytest.approx(summed.to_numpy())
    assert rows("SELECT strategy, tied_with_next FROM standings WHERE rank = 1") == [
        ("best", False)
    ]


def test_one_deal_gives_no_intervals(cli):
    assert "±" not in cli("tournament", "the_game", "simple", "best", "games=1").out
    assert rows("SELECT count(*), count(score_ci_low) FROM head_to_head") == [(2, 0)]


def test_with_no_names_all_enter_that_can_play(workspace):
    frame = parlour.tournament("perudo", players=3, dice=2, games=50)
    entrants = {name.partition("@")[0] for name in frame.strategy}
    assert entrants == {*BOTS, "personality", "reader", "profiler", "learned", "card"}
    assert frame.calza.all()


CIRCLE = """
from parlour.games.coin_game import Bot, is_free


def hides(hiding, held=0):
    return held


def guesses(view, expected=0):
    total = view.hand + expected
    return total if is_free(view, total) else (total + 1) % 5


def broken(view):
    return 99


mine = Bot(guesses, hide=hides)
faulty = Bot(broken)
"""


def test_a_block_warns_of_a_circle_and_rates_the_rest_when_an_entrant_fails(cli, servers):
    Path("spin.py").write_text(CIRCLE)
    bots = [f"spin.py:mine(held={n}, expected={(n + 1) % 3})" for n in range(3)]
    keys = f'game = "spoof"\ncoins = 2\ngames = 100\nstrategy = {[*bots, "spin.py:faulty"]}'
    Path("cup.toml").write_text(f"[[tournament]]\n{keys}\n")
    result = cli("run", "cup.toml")
    assert result.status == 1
    assert re.search(r"spin.py:faulty@\w+ is left out of the standings", result.err)
    assert "the results go in a circle" in result.err
    assert rows("SELECT len(circle) FROM standings") == [(3,)] * 3
    assert "standings over 100 deals" in Path("results/report.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("liars_dice odds", "from 2 to 64 strategies, got 1"),
        ("liars_dice odds odds", "odds is entered twice"),
        ("liars_dice odds reader strategy=random", "by themselves or with strategy=, not both"),
        ("liars_dice reader Reader(bluff=0.1) odds", "reader is entered twice"),
        ("liars_dice odds+odds reader", "an entrant is one strategy"),
        ("liars_dice odds reader calza=true", "calza needs at least 3 players"),
        ("liars_dice odds solved players=3", "solved for two players"),
        ("the_game simple strategy.reach=0..64", "got 65"),
        ("the_game seats=simple+best", 'unknown key "seats"'),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, workspace, words, message):
    result = cli("tournament", *words.split())
    assert (result.status, workspace.exists()) == (2, False)
    assert message in result.err


@pytest.mark.slow
def test_solved_is_solved_first_and_beats_all_though_it_is_not_rated_first(cli):
    names = ["solved", "profiler", "reader", "inference", "odds", "personality", "random"]
    shown = " ".join(cli("tournament", "liars_dice", *names, "dice=3", "games=20k").out.split())
    assert "a lower rank clearly beats a higher" in shown
    assert shown.startswith("Liar's Dice, players=2 dice=3: standings")
    assert re.search(r"solved@\w+ beats every other", shown)
