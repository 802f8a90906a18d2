"""The logit solver against a plain walk of the whole tree, and however it is cut up."""

from itertools import count, islice

import cfr_twin
import numpy as np
import pytest
from solves import Solve

from parlour.base.hashing import digest
from parlour.games.coin_game.logit_model import CoinLogitModel
from parlour.games.contract.logit_model import LogitPolicy
from parlour.tasks.job import Pace
from parlour.tasks.solving.logit import state
from parlour.tasks.solving.solvers import SOLVERS

pytestmark = pytest.mark.xdist_group("coins")
BRIEF = Pace(0, 3)


def coins(seed=0, **options):
    return Solve.of("coin_game", seed=seed, **{"coins": 2} | options)


@pytest.mark.parametrize("iterations", [6, 4000])
@pytest.mark.parametrize(
    "options", [{"coins": 2}, {"players": 4, "coins": 1}, {"coins": 2, "hands": "dealt"}], ids=str
)
def test_a_walk_of_the_whole_tree_finds_all_that_is_stored(options, iterations):
    solve, root = coins(**options).run(iterations), cfr_twin.coin_game(**options)
    policy, summary = cfr_twin.policy_of(solve.rows("policies")), solve.summary
    assert summary["nash_conv"] == pytest.approx(cfr_twin.nash_conv(root, policy), abs=1e-11)
    assert summary["infosets"] == len(policy)
    listed = {(row["player"], row["infoset"]): row for row in solve.rows("infosets")}
    for player, worth in enumerate(summary["player_values"]):
        assert worth == pytest.approx(cfr_twin.value(root, policy, player), abs=1e-11)
        for key, members in cfr_twin.infosets(root, policy, player).items():
            reach, row = sum(others for _, _, others in members), listed[key]
            assert row["likelihood"] == pytest.approx(members[0][1] * reach, abs=1e-11)
            if reach > 1e-6:
                values = cfr_twin.action_values(members, policy, player)
                utility = sum(policy[key][action] * values[action] for action in values) / reach
                assert row["utility"] == pytest.approx(utility, abs=1e-7)


def test_what_a_walk_leaves_out_covers_all_that_could_be_gained_there():
    hands = np.random.default_rng(0).dirichlet(np.ones(4), 4)
    policy = LogitPolicy(hands, 0.02)
    whole, cut = (
        CoinLogitModel().hand_values(policy, least, smooth=False) for least in (0.0, 1e-3)
    )
    gains = [
        (each.best.max(axis=1) - (hands * each.followed).sum(axis=1)).sum() for each in (whole, cut)
    ]
    assert whole.left_out == 0
    assert gains[1] < gains[0] < gains[1] + cut.left_out


@pytest.mark.parametrize("options", [{}, {"players": 4, "coins": 2}, {"hands": "dealt"}], ids=str)
def test_it_makes_sense_at_every_infoset(options):
    solve, rules = Solve.of("coin_game", **options).run(), {"players": 3, "coins": 3} | options
    rows, others = solve.rows("policies"), (rules["players"] - 1) * rules["coins"]
    assert min(row["likelihood"] for row in solve.rows("infosets")) < 1e-30
    for row in (row for row in rows if row["infoset"] != "choose" and row["probability"]):
        assert 0 <= int(row["action"]) - int(row["infoset"][0]) <= others
    assert max(row["gain"] for row in rows) < 1e-3


@pytest.mark.parametrize(
    ("players", "most", "target"),
    [
        (3, 3, 1e-5),
        pytest.param(4, 3, 3e-4, marks=pytest.mark.slow),
        pytest.param(6, 2, 1e-3, marks=pytest.mark.slow),
    ],
)
def test_half_the_searches_meet_the_target_from_any_seed(players, most, target):
    found = [coins(seed, players=players, coins=most).run(target=target).summary for seed in (1, 2)]
    for summary in found:
        assert sum(nash_conv <= target for nash_conv in summary["path_nash_convs"]) >= 3
        assert summary["path_values"][0] == summary["player_values"]
    assert found[0]["hand_chances"] != found[1]["hand_chances"]


@pytest.mark.parametrize(("seconds", "slots", "order"), [(0, 1, 0), (0, 3, 1), (100, 8, 2)])
def test_slices_workers_and_top_ups_change_nothing(seconds, slots, order):
    stepwise, stops = coins(), set()
    for iterations, target in [(12, 0), (4000, 1e-3), (4000, 1e-5), (1200, 0)]:
        stepwise.run(iterations, target=target, seconds=seconds, slots=slots, order=order)
        assert stepwise.results == coins().run(iterations, target=target).results
        stops.add(stepwise.summary["iterations"])
    assert len(stops) == 4
    assert stepwise.job(400, target=0).finished
    assert stepwise.job(4000, target=1e-3).finished


def test_a_killed_solve_goes_on_though_what_it_stored_meets_the_target(monkeypatch):
    for name in ("_FIRST_SOLUTION", "_BETWEEN_SOLUTIONS", "_BETWEEN_CHECKPOINTS"):
        monkeypatch.setattr(state, name, 0)
    killed, was_met_early = coins(), False
    for kills in count():
        job = killed.job(target=1e-5)
        list(islice(killed.steps(job, BRIEF, kills), 20))
        if job.finished:
            break
        was_met_early |= killed.summary["nash_conv"] <= 1e-5
    assert was_met_early
    assert killed.results == coins().run(target=1e-5).results


def test_results_change_only_with_the_revision():
    """Early on the paths and rounded, as all releases have them, and then to the bit."""
    found = digest(
        *(f"{each:.2e}" for each in coins().run(80, target=0).summary["path_nash_convs"])
    )
    assert found == {1: "3e0d8dda990401ef"}.get(SOLVERS["logit"].revision), (
        "Raise the algorithm's revision."
    )
    assert digest(coins().run(300, target=0).summary["path_nash_convs"]) == "20fd5bbdc9d28663"
