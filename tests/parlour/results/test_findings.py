"""The sentences that a run ends with, and the brief run of the demo."""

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
    assert said.endswith("It is first under 2 of its 2 sets of rules.")


def test_a_lead_within_chance_is_not_claimed(cli):
    said = ending(cli, "simulate the_game strategy=best strategy.reach=3,4 games=30")
    assert "At this sample size it cannot be told apart from the next" in said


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
