"""A workspace that the first release wrote. Every later version must open it and top it up.

Never write `format-1/` anew. If a game's revision is raised, its stored results stop being current
and a top-up plays that game from the start; that is the only change that these tests may follow.
"""

import shutil
from pathlib import Path

import pytest
from stored import rows, value

import parlour
from parlour.flows.planning.plan import Plan
from parlour.tasks.sweeps.reading import sweep_of_search
from parlour.warehouse.workspace import workspace_at

FIXTURE = Path(__file__).with_name("format-1")
ROWS = {
    "runs": 2,
    "configs": 8,
    "run_configs": 8,
    "histograms": 344,
    "exact_distributions": 95,
    "plugins": 1,
    "trials": 4,
    "the_game_summary": 5,
    "the_game_games": 500,
    "shut_the_box_summary": 1,
    "shut_the_box_games": 100,
    "liars_dice_summary": 2,
    "liars_dice_games": 100,
    "solve_summary": 1,
    "convergence": 36,
    "policies": 24,
    "infosets": 12,
}
STORED = [
    ("the_game", {"strategy": "simple", "players": 2}),
    ("the_game", {"seats": "best_signals+simple(reach=4)"}),
    ("the_game", {"strategy": "mine.py:mine", "players": 2}),
    ("shut_the_box", {"strategy": "greedy"}),
    ("liars_dice", {"seats": "inference+odds+odds"}),
]


@pytest.fixture(autouse=True)
def _old_workspace(workspace):
    shutil.copytree(FIXTURE, workspace)
    Path("mine.py").write_text(value("SELECT source FROM plugins"))


def test_it_opens_whole(cli, workspace):
    assert {view: value(f"SELECT count(*) FROM {view}") for view in ROWS} == ROWS
    means = "SELECT label, mean_cards_left FROM the_game_summary WHERE seed = 0 ORDER BY label"
    assert rows(means) == [
        ("best_signals+simple(reach=4) players=2", 11.3),
        ("mine.py:mine@d386e8 players=2", 18.52),
        ("simple players=2", 15.03),
    ]
    for command in ["summary", "status", "report"]:
        result = cli(command)
        assert (result.status, "Warning" in result.err) == (0, False)
    assert not (workspace / "set-aside").exists()


@pytest.mark.parametrize(("game", "keys"), STORED)
def test_its_games_are_topped_up(tmp_path, game, keys):
    topped_up = parlour.simulate(game, games=300, **keys)
    assert rows("SELECT games_before, games_after FROM run_configs")[-1] == (100, 300)
    fresh = parlour.simulate(game, games=300, workspace=tmp_path / "fresh", **keys)
    assert topped_up.drop(columns="seats").equals(fresh.drop(columns="seats"))


def test_its_solve_goes_on_from_the_checkpoint(tmp_path):
    keys = {"algorithm": "cfr_plus", "target": 0, "iterations": 200}
    parlour.solve("kuhn_poker", **keys)
    assert rows("SELECT iterations_before, iterations_after FROM run_configs")[-1] == (100, 200)
    parlour.solve("kuhn_poker", workspace=tmp_path / "fresh", **keys)
    policies = "SELECT infoset, action, probability FROM policies ORDER BY ALL"
    assert rows(policies) == rows(policies, tmp_path / "fresh")


def test_its_search_is_found_again(workspace):
    keys = {"strategy.reach": "0..12", "players": 2, "games": 100}
    plan = Plan(sweep_of_search("the_game", "simple", keys), workspace_at(workspace))
    assert len(plan.sweep.goals[0].trials) == ROWS["trials"]


def test_a_duel_that_was_stored_without_bounds_gets_them_from_its_nash_conv():
    found = "SELECT value_low, value_high, player_values[1], nash_conv FROM solve_summary"
    [(low, high, worth, nash_conv)] = rows(found)
    assert (low, high) == (worth - nash_conv, worth + nash_conv)
    assert low < -1 / 18 < high
    assert parlour.policy(value("SELECT config_id FROM solve_summary"))("2|b")["b"] > 0.99
