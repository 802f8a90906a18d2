"""What the solver stores, against a walk of the whole tree."""

from functools import cache
from random import Random

import cfr_twin as twin
import pytest
from solves import Solve

from parlour.games import IllegalMove
from parlour.games.coin_game.solving import CoinLayout
from parlour.games.contract.registry import solving_of
from parlour.games.contract.round import Round
from parlour.games.trees import model_of

GAMES = [
    "kuhn_poker",
    "kuhn_poker players=3",
    "kuhn_poker players=4",
    "coin_game coins=1",
    "coin_game coins=2 payoff=zero_sum",
    "coin_game coins=2 hands=dealt",
    "coin_game players=2 coins=6 payoff=zero_sum",
    "coin_game players=4 coins=1 payoff=zero_sum hands=dealt",
    "liars_dice faces=4 wild=highest",
    "liars_dice faces=3 dice=1 opponent_dice=2 wild=ones",
    "liars_dice faces=2 dice=2",
]


@cache
def read(text):
    """The game's name, its options and its whole tree."""
    game, *pairs = text.split()
    options = {k: int(v) if v.isdigit() else v for k, v in (pair.split("=") for pair in pairs)}
    return game, options, twin.GAMES[game](**options)


def solved(text, algorithm, iterations):
    game, options, root = read(text)
    solve = Solve.of(game, algorithm, **options).run(iterations, target=0)
    return solve, root, twin.policy_of(solve.rows("policies"))


@pytest.mark.parametrize("algorithm", ["auto", "cfr_plus"])
@pytest.mark.parametrize("text", GAMES)
def test_the_summary_is_that_of_the_stored_policy(text, algorithm):
    solve, root, policy = solved(text, algorithm, 40)
    summary, size = solve.summary, solve.problem.size
    legal = {turn.key: list(turn.children) for turn in twin.turns(root)}
    assert {key: list(mix) for key, mix in policy.items()} == legal
    assert [sum(mix.values()) for mix in policy.values()] == pytest.approx([1] * len(policy))
    assert summary["nash_conv"] == pytest.approx(twin.nash_conv(root, policy), abs=1e-12)
    assert summary["nash_conv"] == solve.rows("convergence")[-1]["nash_conv"]
    values = [twin.value(root, policy, player) for player in range(summary["players"])]
    assert summary["player_values"] == pytest.approx(values, abs=1e-12)

    assert size.infosets == summary["infosets"] == len(legal)
    assert size.actions == len(solve.rows("policies"))
    assert size.turns == len({name.partition("|")[2] for _, name in legal})
    assert size.beliefs == max(len(row["beliefs"]) for row in solve.rows("infosets"))


@pytest.mark.parametrize("algorithm", ["auto", "cfr"])
@pytest.mark.parametrize("text", GAMES)
def test_likelihood_utility_beliefs_and_gain(text, algorithm):
    solve, root, policy = solved(text, algorithm, 12)
    rows = {(row["player"], row["infoset"]): row for row in solve.rows("infosets")}
    gains = {(r["player"], r["infoset"], r["action"]): r["gain"] for r in solve.rows("policies")}
    trembling = {key: {a: max(p, 1e-15) for a, p in mix.items()} for key, mix in policy.items()}
    total_gain = 0
    for player in range(solve.summary["players"]):
        exact = twin.infosets(root, policy, player)
        for key, members in twin.infosets(root, trembling, player).items():
            row, reach = rows[key], sum(others for _, _, others in members)
            worth = {a: v / reach for a, v in twin.action_values(members, policy, player).items()}
            utility = sum(policy[key][action] * worth[action] for action in worth)
            assert row["likelihood"] == pytest.approx(sum(a * b for _, a, b in exact[key]))
            assert row["utility"] == pytest.approx(utility, abs=1e-9)
            for action in worth:
                gain = gains[*key, action]
                assert gain == pytest.approx(max(0, worth[action] - utility), abs=1e-9)
                total_gain += row["likelihood"] * gain
            assert sum(row["beliefs"]) == pytest.approx(1, abs=1e-9)
            if key[1] != "choose":
                beliefs = [0] * len(row["beliefs"])
                for turn, _, others in members:
                    beliefs[turn.truth] += others / reach
                assert row["beliefs"] == pytest.approx(beliefs, abs=1e-9)
    assert solve.summary["total_gain"] == pytest.approx(total_gain, abs=1e-9)


def test_beliefs_before_choosing_are_the_chances_of_the_totals():
    solve, _, policy = solved("coin_game coins=1", "cfr", 5)
    chances = [0] * 4
    for deal in range(8):
        held = f"{deal:03b}"
        a, b, c = (policy[player, "choose"][hand] for player, hand in enumerate(held))
        chances[held.count("1")] += a * b * c
    beliefs = [row["beliefs"] for row in solve.rows("infosets") if row["infoset"] == "choose"]
    assert beliefs == [pytest.approx(chances)] * 3


@pytest.mark.parametrize("algorithm", ["cfr", "cfr_plus", "dcfr", "pcfr_plus", "gain"])
@pytest.mark.parametrize("text", ["kuhn_poker players=3", "liars_dice faces=3 wild=highest"])
def test_each_algorithm_takes_the_textbooks_path(text, algorithm):
    _, root, policy = solved(text, algorithm, 15)
    expected = twin.solve(root, algorithm, 15)
    assert policy == {key: pytest.approx(mix, abs=1e-9) for key, mix in expected.items()}


@pytest.mark.parametrize("hands", ["chosen", "dealt"])
def test_stakes_before_the_last_move_can_be_tabulated_too(hands, monkeypatch, request):
    text = f"coin_game coins=2 payoff=zero_sum hands={hands}"
    convolved, _, _ = solved(text, "gain", 5)
    monkeypatch.setattr(CoinLayout, "by_total", False)
    model_of.cache_clear()
    request.addfinalizer(model_of.cache_clear)
    tabulated, _, _ = solved(text, "gain", 5)
    assert len(tabulated.rows("infosets")[0]["beliefs"]) == 3
    for table, column in [("policies", "gain"), ("infosets", "utility"), ("summary", "nash_conv")]:
        expected = [row[column] for row in convolved.rows(table)]
        assert [row[column] for row in tabulated.rows(table)] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("text", GAMES)
def test_rounds_played_in_python_are_worth_the_stored_values(text):
    solve, _, policy = solved(text, "cfr", 5)
    layout = solving_of(solve.problem.game).layout(solve.problem.rules)
    luck, rounds, total = Random(0), 2000, 0
    for _ in range(rounds):
        play = Round.dealt(layout, luck)
        while not play.over:
            mix = policy[play.player, play.infoset]
            assert play.actions == list(mix)
            play = play.after(luck.choices(play.actions, mix.values())[0])
        total += play.payoffs[0]
    assert total / rounds == pytest.approx(solve.summary["player_values"][0], abs=0.1)


def test_a_round_refuses_an_illegal_move():
    solving = solving_of("coin_game")
    play = Round(solving.layout(solving.rules(players=2, coins=1)), deal=(1, 0)).after("1")
    with pytest.raises(IllegalMove, match=r'played "1"\. Allowed: 0, 2'):
        play.after("1")
    assert (play.infoset, play.after("2").payoffs) == ("0|1", [1, 0])
