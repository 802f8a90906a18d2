"""The sentences that a run ends with, and the brief run of the demo."""

import re
from pathlib import Path

import pytest
from stored import value


def ending(cli, command):
    result = cli(*command.split())
    assert result.status == 0, result.err
    return " ".join(result.out.split("\n\n")[-1].split())


def test_the_best_is_named_with_its_lead_on_the_same_deals(cli):
    said = ending(cli, "simulate the_game strategy=simple,best,best_signals players=2,3 games=500")
    assert said.startswith("The Game, players=3: best_signals comes first of 3: it leaves ")
    lead = cli(
        "compare", "the_game", "best_signals", "best", "players=3", "games=500", "--format=json"
    ).rows[0]
    margin = lead["ci_high"] - lead["difference"]
    assert f"{lead['difference']:.1f} ±{margin:.1f} fewer cards than the next, best," in said
    assert "best_signals has a clear lead under 2 of its 2 sets of rules." in said


def test_a_table_has_no_column_for_rules_that_were_not_played(cli):
    keys = ("simulate", "the_game", "strategy=simple", "players=2..5", "games=30")
    assert "sits out %\n" in cli(*keys).out
    assert "sits out %  ends game %\n" in cli(*keys, "empty_hand=sits_out,ends_game").out


def test_a_lead_within_chance_is_not_claimed(cli):
    said = ending(cli, "simulate the_game strategy=best strategy.reach=3,4 games=30")
    assert "no strategy of 2 clearly leads" in said


def test_seeds_are_pooled(cli):
    said = ending(cli, "simulate shut_the_box strategy=random seed=1..20 games=100")
    mean = value("SELECT avg(mean_score) FROM shut_the_box_summary")
    assert f"20 seeds pooled: random scores {mean:.1f} ±0.4" in said


def test_a_tie_is_called_one(cli):
    strategies = "strategy=optimal_score,optimal_shut"
    said = ending(cli, f"simulate shut_the_box {strategies} tiles=1,2,3 games=200")
    assert "optimal_score and optimal_shut tie" in said
    assert "a clear lead under none of its 3" in said


def test_games_with_one_result_get_no_margin(cli):
    shown = cli("simulate", "the_game", "strategy=counter_signals", "hand_size=9", "games=2").out
    assert "leaves 0.0 cards on average" in shown
    assert "±0.0 " not in shown
    same = ["optimal_score", "optimal_shut", "tiles=2", "games=9"]
    assert "all 9 pairs of games had the same" in cli("compare", "shut_the_box", *same).out


def test_each_swept_rule_has_its_effect(cli):
    said = ending(cli, "simulate the_game strategy=best hand_size=5..8 min_play=1,2,3 games=200")
    means = "SELECT avg(mean_cards_left) FROM the_game_summary WHERE min_play = {}"
    gap = value(means.format(3)) - value(means.format(1))
    assert f"With min_play=1, play leaves {gap:.1f} ±" in said
    assert "fewer cards than with hand_size=5, the best and worst of 4 values" in said


def test_one_table_of_many_is_said_to_be_picked(cli):
    said = ending(cli, "simulate spoof seats=random+reader,likeliest+reader games=300")
    assert "This table was picked from 2" in said


def test_a_tournament_names_its_figure_and_its_upsets(cli):
    keys = ["odds", "inference", "metric=mean_rounds", "games=200"]
    shown = " ".join(cli("tournament", "liars_dice", *keys).out.split())
    assert ("the better mean rounds" in shown, "games won" in shown) == (True, False)
    Path("bold.py").write_text(
        "from parlour.games import Mix\nmine = Mix(lambda at, moves: {'b': 1})"
    )
    shown = cli("tournament", "kuhn_poker", "solved", "random", "bold.py:mine", "games=20k").out
    assert re.search(r"beats a higher: solved\S* \(rank 2\) beats bold", " ".join(shown.split()))


def test_a_wide_matrix_keeps_within_the_terminal(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    shown = cli("tournament", "the_game", "simple(reach=0..19)", "games=20").out
    matrix = shown[shown.index("Head to head") :].partition("\n\n")[0]
    assert max(map(len, matrix.splitlines())) <= 60
    assert "do not fit" in matrix


@pytest.mark.parametrize(
    ("table", "claim"),
    [
        (
            "liars_dice seats=odds+inference+odds",
            "inference comes first of 2 at one table: it wins",
        ),
        ("spoof seats=random+random+reader", "reader comes first of 2 at one table: it loses"),
    ],
)
def test_rivals_are_judged_seat_for_seat(cli, table, claim):
    said = ending(cli, f"simulate {table} games=2000")
    assert claim in said
    assert "where 33% is fair. Seat for seat" in said


def test_a_solve_is_told_with_its_proof(cli):
    said = ending(cli, "solve liars_dice faces=3")
    least = value("SELECT floor(5000 * (1 + value_low)) / 100 FROM solve_summary")
    assert f"proved to win {least:.2f} to" in said
    assert "misses its target" in ending(cli, "solve kuhn_poker iterations=2")


def test_list_wraps_its_lines_and_explains_defaults_by_players(cli):
    lines = cli("list").out.splitlines()
    assert max(map(len, lines)) <= 100
    assert any(line.startswith("A default such as dead=100.0/80.0") for line in lines)
