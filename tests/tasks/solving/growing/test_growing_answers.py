"""The growing solver against known values, and against a plain walk of the whole tree.

In the CSV file, the exact values are those of thomasahle/snyd's linear programs. The intervals are
from an independent C++ program.
"""

import csv
from itertools import product
from pathlib import Path

import cfr_twin
import numpy as np
import pytest
from solves import Solve

from parlour.base.hashing import digest
from parlour.games.compiler import vectors
from parlour.games.contract import round_at
from parlour.games.liars_dice.solving import DuelLayout, DuelRules
from parlour.tasks.solving.growing.answers import chances_at
from parlour.tasks.solving.growing.bets import POSITION, board_of, value_bet
from parlour.tasks.solving.growing.edges import REACH, VALUES, row_at, stack_for
from parlour.tasks.solving.growing.policy_trees import trees_in_policies, trees_in_table
from parlour.tasks.solving.solvers import SOLVERS

pytestmark = pytest.mark.xdist_group("growing")
KNOWN = list(csv.DictReader(Path(__file__).with_name("round_values.csv").read_text().splitlines()))
SMALL = [
    {"faces": 4},
    {"dice": 2, "opponent_dice": 1, "faces": 3, "wild": "highest"},
    {"dice": 1, "opponent_dice": 2, "faces": 3, "wild": "ones", "bidding": "perudo"},
]


def known_round(row):
    is_small = int(row["dice"]) + int(row["opponent_dice"]) <= 3
    return pytest.param(row, id="-".join(row.values()), marks=() if is_small else pytest.mark.slow)


@pytest.mark.parametrize("row", [known_round(row) for row in KNOWN])
def test_the_bounds_overlap_the_known_ones(row):
    options = {name: row[name] for name in ("dice", "opponent_dice", "wild", "bidding")}
    low, high = float(row["low"]), float(row["high"])
    width = max(1e-3, 2 * (high - low))
    summary = Solve.of("liars_dice", "growing", **options).run(10_000, target=width).summary
    assert summary["value_high"] - summary["value_low"] == pytest.approx(summary["nash_conv"])
    assert summary["nash_conv"] <= width
    assert summary["value_low"] <= high + 1e-8
    assert summary["value_high"] >= low - 1e-8


def whole_policy(solve, root, trees):
    layout = solve.problem.solving.layout(solve.problem.rules)
    actions = {turn.key: turn.children for turn in cfr_twin.turns(root)}
    return {
        key: dict.fromkeys(actions[key], 0.0) | chances_at(trees, round_at(layout, key[1], key[0]))
        for key in actions
    }


@pytest.mark.parametrize("iterations", [20, 150])
@pytest.mark.parametrize("options", SMALL, ids=str)
def test_a_walk_of_the_whole_tree_finds_all_that_is_stored(options, iterations):
    solve = Solve.of("liars_dice", "growing", **options).run(iterations, target=0)
    root, summary = cfr_twin.liars_dice(**options), solve.summary
    trees = trees_in_table(solve.bundles["solutions"].tables["policy_tree"])
    policy = whole_policy(solve, root, trees)
    assert summary["infosets"] < len(policy) / 2, "most of the game is to be off the trees"
    assert solve.problem.size.infosets == len(policy)
    assert solve.problem.size.actions == sum(map(len, policy.values()))

    assert summary["value_high"] == pytest.approx(cfr_twin.best_value(root, policy, 0), abs=1e-12)
    assert summary["value_low"] == pytest.approx(-cfr_twin.best_value(root, policy, 1), abs=1e-12)
    assert summary["player_values"][0] == pytest.approx(cfr_twin.value(root, policy, 0), abs=1e-12)

    found = cfr_twin.infosets(root, policy, 0) | cfr_twin.infosets(root, policy, 1)
    likelihoods = {key: sum(own * others for _, own, others in found[key]) for key in found}
    listed = {(row["player"], row["infoset"]): row for row in solve.rows("infosets")}
    assert listed.keys() == {key for key in found if likelihoods[key] >= summary["listed_from"]}
    gains = {(r["player"], r["infoset"], r["action"]): r["gain"] for r in solve.rows("policies")}
    for key, chances in cfr_twin.policy_of(solve.rows("policies")).items():
        reach = sum(others for _, _, others in found[key])
        worth = {
            a: v / reach for a, v in cfr_twin.action_values(found[key], policy, key[0]).items()
        }
        utility = sum(chances[action] * worth[action] for action in worth)
        beliefs = np.bincount([t.truth for t, _, _ in found[key]], [o for _, _, o in found[key]])
        assert chances == pytest.approx(policy[key])
        assert listed[key]["likelihood"] == pytest.approx(likelihoods[key])
        assert listed[key]["utility"] == pytest.approx(utility)
        assert listed[key]["beliefs"] == pytest.approx(beliefs / reach)
        expected = {action: max(0, value - utility) for action, value in worth.items()}
        made = [action for action in worth if chances[action] or action == "call"]
        assert [gains[*key, a] for a in made] == pytest.approx(
            [expected[a] for a in made], abs=1e-9
        )


def test_a_policy_that_is_stored_in_full_makes_the_same_trees():
    solve = Solve.of("liars_dice", "dcfr", faces=3).run(30, target=0)
    layout, root = solve.problem.solving.layout(solve.problem.rules), cfr_twin.liars_dice(faces=3)
    rows = solve.bundles["solutions"].tables["policies"]
    policy = whole_policy(solve, root, trees_in_policies(rows, layout))
    for key, chances in cfr_twin.policy_of(rows.to_pylist()).items():
        assert policy[key] == pytest.approx(chances)
    assert solve.summary["value_high"] == pytest.approx(cfr_twin.best_value(root, policy, 0))
    assert solve.summary["value_low"] == pytest.approx(-cfr_twin.best_value(root, policy, 1))


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_compiled_vectors_give_the_bits_that_plain_ones_do(kind):
    from numba import njit

    def work(cells):
        one, other = vectors.load(cells, 0), vectors.load(cells, 16)
        mixed = vectors.where_above(one, other, vectors.larger(one / other, one * 3.0 - other))
        vectors.store(cells, 3, vectors.rounded(mixed) + vectors.filled(cells, 0.25))
        return vectors.total(mixed)

    plain = np.random.default_rng(0).normal(size=32).astype(kind)
    compiled = plain.copy()
    assert njit(work)(compiled) == work(plain)
    assert compiled.tolist() == plain.tolist()


@pytest.mark.parametrize("highest", [0, 1, 5, 6, 40])
def test_a_bet_is_worth_what_each_pair_of_hands_makes_of_it(highest):
    luck, bets = np.random.default_rng(highest), board_of(DuelLayout(DuelRules())).bets
    counts, reach = luck.integers(highest + 1, size=(2, 16)), luck.random(16)
    bets = bets._replace(tallies=1, highest=highest, counts=counts.ravel().astype(float))
    cells, given, paid = stack_for(bets).cells, row_at(bets, 0, REACH), row_at(bets, 0, VALUES)
    cells[given : given + 16] = reach
    for least, player in product(range(-1, 2 * highest + 3), (0, 1)):
        bet = bets._replace(positions=np.rec.array([(0, 0, least)], POSITION))
        value_bet(bet, 0, player, cells, given, reach.sum(), paid)
        is_true = counts[player][:, None] + counts[1 - player] >= least
        assert cells[paid : paid + 16] == pytest.approx(np.where(is_true == player, 1, -1) @ reach)


def test_it_converges_though_its_trees_go_on_growing():
    """Revision 1, whose new moves were played at once, had 0.01 here."""
    assert Solve.of("liars_dice", dice=4).run(1000, target=0).summary["nash_conv"] < 0.004


def test_results_change_only_with_the_revision():
    solves = [Solve.of("liars_dice", "growing", **options) for options in [{"dice": 3}, *SMALL]]
    found = digest(*(solve.run(200, target=0).summary["nash_conv"] for solve in solves))
    recorded = {2: "7cee3204c33a74e9"}.get(SOLVERS["growing"].revision)
    assert found == recorded, "Stored solves would go stale: raise the algorithm's revision."
