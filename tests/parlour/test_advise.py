"""Advice on positions of every game."""

import pytest
from stored import rows, value

import parlour

pytestmark = pytest.mark.usefixtures("workspace")


def test_shut_the_box_is_exact(cli, workspace):
    position = "advise", "shut_the_box", "open=1,2,3,5,7,8", "roll=8"
    found = {
        row["move"]: round(row["mean_score"], 4) for row in cli(*position, "--format=json").rows
    }
    assert list(found.items()) == [
        ("8", 5.1339),
        ("3+5", 10.9455),
        ("1+7", 11.5179),
        ("1+2+5", 13.1497),
    ]
    assert all(text in cli(*position).out for text in ("5.1339", "Exact.", "Shut 8."))
    lone = parlour.advise("shut_the_box", open=[3])
    assert lone.move.tolist() == ["one die", "two dice"]
    assert lone.shut_pct.tolist() == pytest.approx([100 / 6, 100 / 18])
    assert "the game ends with 3" in cli("advise", "shut_the_box", "open=1,2", "roll=7").out
    assert not workspace.exists()


def test_without_a_solve_liars_dice_has_the_odds_and_starts_from_learned():
    found = parlour.advise(
        "liars_dice", hand=[2, 2, 5, 6, 6], dice_left=[5, 4], bids=["2x3", (3, 6)]
    )
    assert (found.move[0], set(found.basis), len(found)) == ("4x6", {"learned"}, 1 + 6 * 6)
    assert found.play_pct.sum() == pytest.approx(100)
    assert found.set_index("move").true_pct["call"] == pytest.approx(100 * (1 - (5 / 6) ** 4))
    assert "parlour solve liars_dice dice=5 opponent_dice=4" in found.attrs["method"]


def test_perudo_has_its_ones_its_calza_and_its_palifico():
    position = {"hand": "6", "dice_left": "1,2,2", "bids": "3x6"}
    assert {"2x1", "calza"} <= set(parlour.advise("perudo", **position).move)
    assert set(parlour.advise("perudo", **position, palifico_round=True).move) == {
        "4x6",
        "5x6",
        "call",
    }


@pytest.mark.parametrize("algorithm", ["cfr+", "growing"])
def test_with_a_solve_liars_dice_keeps_mostly_to_its_moves(algorithm):
    rules = {"dice": 2, "opponent_dice": 1, "faces": 3}
    solved = parlour.solve("liars_dice", algorithm=algorithm, target=1e-4, **rules)
    policy = parlour.policy(solved.config_id[0])
    likely = rows(
        "SELECT player, infoset, utility FROM infosets WHERE likelihood > 0.03 ORDER BY ALL"
    )
    assert {infoset.count("x") for _, infoset, _ in likely} >= {0, 1, 2}
    shared = []
    for seat, infoset, _ in likely:
        hand, _, bids = infoset.partition("|")
        found = parlour.advise(
            "liars_dice", hand=hand, dice_left=[2 - seat, 1 + seat], bids=bids, faces=3
        )
        if bids.count("x") < 2:
            assert (found.basis[0], found.nash_conv[0]) == ("solve", solved.nash_conv[0])
        shared.append(found.play_pct[found.move.map(policy(infoset)) > 0.01].sum())
    assert sum(shared) / len(shared) > 80
    strange = parlour.advise("liars_dice", hand="1", dice_left="1,2", bids="3x1", faces=3)
    assert strange.move[0] == "call"
    for bids in ("1x1,1x2", "1x2,1x3", "1x3,2x2", "2x1,2x2"):
        proved = parlour.advise(
            "liars_dice", hand=bids[-1] * 2, dice_left="2,1", bids=bids, faces=3
        )
        assert proved.move[0] != "call"


def test_kuhn_poker_is_solved_first_and_reads_the_other_card(cli):
    found = parlour.advise("kuhn_poker", hand="Q", moves="bet")
    assert found.move.tolist() == ["fold", "call"]
    assert found.play_pct[1] == pytest.approx(100 / 3, abs=0.5)
    assert found.value.tolist() == pytest.approx([-1, -1], abs=0.01)
    assert [found[f"card_{n}_pct"][0] for n in range(3)] == pytest.approx([25, 0, 75], abs=0.5)
    assert "NashConv" in cli("advise", "kuhn_poker", "hand=2", "moves=pb").out
    assert value("SELECT count(*) FROM runs") == 1


def test_spoof_has_the_solves_mix_and_beyond_its_reach_readers():
    found = parlour.advise("spoof", players=3, coins=1, hand=1, guesses=[1])
    policy = parlour.policy(value("SELECT config_id FROM solve_summary"))
    assert dict(zip(found.move, found.play_pct / 100, strict=True)) == pytest.approx(policy("1|1"))
    assert found.set_index("move").win_pct["0"] == 0
    assert parlour.advise("spoof", players=3, coins=1, place=1).play_pct.sum() == pytest.approx(100)
    large = parlour.advise("spoof", players=11, coins=2, hand=2)
    assert (large.move[0], large.basis[0], large.win_pct.sum()) == (
        "12",
        "reader",
        pytest.approx(100),
    )


def all_but(*cards):
    return [card for card in range(2, 100) if card not in cards]


def test_the_game_plays_out_an_ending_that_one_order_alone_wins():
    found = parlour.advise(
        "the_game", players=1, hand=[50, 60], tops=[45, 99, 2, 3], played=all_but(50, 60), deals=4
    )
    assert found.win_pct.tolist() == [100, 100]  # 50 comes back from 60 by a trick.
    found = parlour.advise(
        "the_game", players=1, hand=[50, 61], tops=[45, 99, 2, 3], played=all_but(50, 61), deals=4
    )
    assert list(zip(found.move, found.win_pct, strict=True)) == [("50 on 0", 100), ("61 on 0", 0)]


def test_the_game_deals_the_unseen_cards_fairly_and_alike_for_each_move():
    # The next player, who holds 60 or 71, must play it on pile 0. Only 60 lets the other follow.
    keys = {"players": 3, "hand": [50], "tops": [45, 99, 2, 3], "deals": 2000}
    found = parlour.advise("the_game", **keys, played=all_but(50, 60, 71))
    assert found.win_pct_ci_low[0] < 50 < found.win_pct_ci_high[0] < 55
    opening = parlour.advise("the_game", players=2, hand="2,3,4,50,97,98,99", deals=20).set_index(
        "move"
    )
    assert opening.mean_cards_left["2 on 0"] < opening.mean_cards_left["99 on 0"]
    assert opening.equals(
        parlour.advise("the_game", players=2, hand="2..4,50,97..99", deals=20).set_index("move")
    )


def test_ending_the_turn_with_a_fire_due_loses():
    keys = {"hand": "34,35,36,70", "tops": "33,12,100,100", "played": "2..11", "must_cover": 0}
    found = parlour.advise("the_game", **keys, on_fire=True, deals=16).set_index("move")
    assert found.mean_cards_left["end"] == 98 - 12
    assert found.index[found.is_advised].tolist() == ["34 on 0"]


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ("shut_the_box open=1,2,2 roll=3", "open has tile 2 twice"),
        ("shut_the_box roll=13", "roll takes whole numbers from 2 to 12, got 13"),
        ("shut_the_box open=1,10 tiles=9", "from 1 to 9, got 10"),
        ("shut_the_box opne=1", 'Did you mean "open"?'),
        ("liars_dice hand=1,2 dice_left=2,2 bids=3x6,2x3", "2x3, which does not beat 3x6"),
        ("liars_dice hand=1,2 dice_left=2,2 bids=5x2", "from 1 to 4, the dice in play"),
        ("liars_dice hand=1,7 dice_left=2,2", "hand takes whole numbers from 1 to 6, got 7"),
        ("liars_dice hand=1,2 dice_left=3,2", "hand has 2 dice, but dice_left gives you 3"),
        ("liars_dice hand=1,2 dice_left=2", "dice_left must give"),
        ("perudo hand=1,2", "needs dice_left=. For example: parlour advise perudo hand="),
        ("the_game", "needs hand=. For example: parlour advise the_game players=3 hand="),
        ("liars_dice dice_left=2,2", "the position needs hand="),
        ("perudo hand=1,2 dice_left=2,2 bids=1x1", "nobody opens on ones"),
        ("spoof hand=4", "from 0 to 3, got 4"),
        ("spoof hand=1 guesses=5,5", "guesses has the total 5 twice"),
        ("spoof players=2 hand=1 guesses=1,2", "the round is over"),
        ("kuhn_poker hand=3", "from 0 to 2, got 3"),
        ("kuhn_poker hand=1 moves=check,check", "the round is over after check, check"),
        ("kuhn_poker hand=1 moves=fold", '"fold" where one must check or bet'),
        ("the_game hand=2,3,4,5,6,6", "hand has card 6 twice"),
        ("the_game hand=2..7 tops=7,1,100,100", "card 7 is given twice: in hand, and in tops"),
        ("the_game hand=2..7 tops=100,100,1,1", "100 on pile 0, which rises from 1"),
        ("the_game hand=2..9", "from 1 to 6 cards, got 8"),
        ("the_game hand=2..4", "hand lacks 3 of its 6 cards"),
    ],
)
def test_an_impossible_position_names_what_is_wrong(cli, workspace, position, message):
    result = cli("advise", *position.split())
    assert (result.status, workspace.exists()) == (2, False)
    assert message in result.err
