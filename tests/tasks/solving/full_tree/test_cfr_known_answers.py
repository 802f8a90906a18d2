"""The figures in the CSV file come from OpenSpiel 2.0.2."""

import csv
from pathlib import Path

import pytest
from solves import Solve

from parlour.base.hashing import digest
from parlour.games.contract.registry import solving_of
from parlour.tasks.solving.full_tree.solver import FULL_TREE_SOLVERS
from parlour.tasks.solving.solvers import SOLVERS

REFERENCE = Path(__file__).with_name("open_spiel_nash_conv.csv").read_text().splitlines()
GOLDEN = {
    ("coin_game", 2): "1b7dc2ca96dbabc8",
    ("kuhn_poker", 2): "4b3c06c5c08a005b",
    ("liars_dice", 2): "f58cc79a950004cb",
}


@pytest.mark.parametrize("row", list(csv.DictReader(REFERENCE)), ids=REFERENCE[1:])
def test_nash_conv_is_open_spiels(row):
    options = dict(pair.split("=") for pair in row["options"].split())
    solve = Solve.of(row["game"], row["algorithm"], **options)
    summary = solve.run(int(row["iterations"]), target=0).summary
    assert summary["iterations"] == int(row["iterations"])
    assert summary["nash_conv"] == pytest.approx(float(row["nash_conv"]), abs=1e-9)


@pytest.mark.parametrize(
    ("game", "options", "value"),
    [
        ("kuhn_poker", {}, -1 / 18),
        ("liars_dice", {"wild": "highest"}, -7 / 258),
        ("coin_game", {"players": 2, "payoff": "zero_sum"}, 0),
    ],
)
def test_the_value_of_a_duel(game, options, value):
    summary = Solve.of(game, **options).run().summary
    assert summary["nash_conv"] <= 1e-4
    assert summary["player_values"] == pytest.approx([value, -value], abs=summary["nash_conv"])


@pytest.mark.parametrize(("game", "options"), [("kuhn_poker", {}), ("coin_game", {"coins": 1})])
def test_gain_stops_on_its_own_target(game, options):
    solve = Solve.of(game, "gain", **options).run(target=0, gain_target=0.01)
    assert 0.009 < solve.summary["total_gain"] < 0.01


@pytest.mark.parametrize(
    ("game", "options", "target"),
    [
        ("coin_game", {"payoff": "win"}, 1e-4),
        pytest.param("coin_game", {"payoff": "zero_sum"}, 1e-4, marks=pytest.mark.slow),
        ("kuhn_poker", {"players": 4}, 1e-4),
        ("liars_dice", {}, 1e-4),
        pytest.param("coin_game", {"players": 4}, 1e-3, marks=pytest.mark.slow),
    ],
)
def test_auto_converges_on_its_default_budget(game, options, target):
    assert Solve.of(game, **options).run(target=target).summary["nash_conv"] <= target


@pytest.mark.parametrize(
    ("game", "variants"),
    [
        ("coin_game", [{"coins": 2}, {"coins": 2, "payoff": "zero_sum", "hands": "dealt"}]),
        ("kuhn_poker", [{}, {"players": 3}]),
        ("liars_dice", [{"dice": 2, "opponent_dice": 1, "faces": 3, "wild": "ones"}]),
    ],
)
def test_results_change_only_with_the_revision(game, variants):
    names = [solver.name for solver in FULL_TREE_SOLVERS]
    solves = [Solve.of(game, name, **options) for options in variants for name in names]
    solves = [solve for solve in solves if solve.solver.name in names]
    found = digest(*(solve.run(200, target=0).summary["nash_conv"] for solve in solves))
    solver = sum(SOLVERS[name].revision - 1 for name in names)
    recorded = GOLDEN.get((game, solving_of(game).revision + solver))
    assert found == recorded, "Stored solves would go stale: raise the game's or solver's revision."
