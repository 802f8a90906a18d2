"""`[[playtest]]`: its figures against known values, its findings, and its life in a workspace."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from game_files import BRISCOLA, RACE, write_game
from scipy import stats

import parlour
from parlour.results.findings_of_playtests import findings_of_playtests
from parlour.tasks.playtests import PlaytestBlock

LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]
COUNTDOWN = """\
from parlour.games import GameState, Rules


class Countdown(GameState):
    class Options(Rules):
        players: int = 3
        steps: int = 2
        dice: str = "none"

    def __init__(self, rules, rng):
        self.left, self.mover = rules.steps, 0

    def legal_moves(self):
        return ["on", "also on"]

    def apply(self, move, rng):
        self.left, self.last = self.left - 1, self.mover
        self.mover = (self.mover - 1) % self.rules.players if self.left else None

    def view(self, seat):
        return {"left": self.left}

    def payoffs(self):
        return [int(seat == self.last) for seat in range(self.rules.players)]
"""
"""Play goes to the right, and whoever makes the last step wins. Its `dice` are no number."""


def rows(query):
    return parlour.sql(query).to_dict("records")


def flowing(result):
    assert result.status == 0, result.err
    return " ".join(result.out.split())


@cache
def noughts(mover=frozenset(), other=frozenset()):
    """Gives the chance of each length of game under uniform play, and of whether it is won."""
    made, is_won = len(mover | other), any(line <= other for line in LINES)
    if is_won or made == 9:
        return {(made, is_won): Fraction(1)}
    chances = Counter()
    for square in set(range(9)) - mover - other:
        chances.update({k: p / (9 - made) for k, p in noughts(other, mover | {square}).items()})
    return chances


def test_noughts_and_crosses_has_its_exact_values(workspace):
    ends = noughts().items()
    first = 100 * sum(p for (moves, is_won), p in ends if is_won and moves % 2)
    drawn = 100 * noughts()[9, False]
    assert (round(float(first), 4), round(float(drawn), 4)) == (58.4921, 12.6984)
    moves = sum(p * moves for (moves, _), p in ends)
    exact = {
        "first_mover_win_pct": first,
        "draw_pct": drawn,
        "fair_pct": (100 - drawn) / 2,
        "skill_win_pct": (100 - drawn) / 2,
        "mean_moves": moves,
        "mean_choices": sum(p * moves * (19 - moves) / 2 for (moves, _), p in ends) / moves,
    }
    found = parlour.playtest("openspiel:tic_tac_toe", strategy="random", games=10_000, workers=1)
    [row] = found.to_dict("records")
    for name, value in exact.items():
        margin = (row[f"{name}_ci_high"] - row[f"{name}_ci_low"]) / 2
        assert abs(row[name] - value) < 1.5 * margin < 1.5, name
    assert (row["moves_p95"], row["has_stakes"]) == (9, False)
    assert "That is clearly more than fair." in found.attrs["findings"][0]

    its = f"config_id = '{row['config_id']}'"
    counted = parlour.sql(f"FROM histograms WHERE metric = 'moves' AND {its}")
    lengths = np.repeat(counted.value.to_numpy(), counted.games.to_numpy())
    residues = lengths * (19 - lengths) / 2 - row["mean_choices"] * lengths
    margin = stats.t.ppf(0.975, 9999) * stats.sem(residues) / lengths.mean()
    assert row["mean_choices_ci_high"] - row["mean_choices"] == pytest.approx(margin)


def test_the_opener_of_perudo_with_one_die_each_is_behind(workspace):
    found = parlour.playtest("perudo", players=2, dice=1, games=4000, workers=1)
    [row] = found.to_dict("records")
    assert (row["strategy"], row["fair_pct"], row["draw_pct"]) == ("reader", 50, 0)
    assert row["first_mover_win_pct_ci_low"] < 42.4 < row["first_mover_win_pct_ci_high"] < 45
    assert row["skill_win_pct"] > 75
    [said] = found.attrs["findings"]
    assert "clearly less than fair" in said
    assert said.endswith("where 50.0% is fair, so skill counts.")


def test_a_rule_that_follows_from_another_is_not_taken_for_its_own_effect(workspace):
    found = parlour.playtest("perudo", players=[2, 3], dice=1, games=100, workers=1)
    _, effect = found.attrs["findings"]
    assert "the effect of players, along with palifico and calza." in effect
    assert "Mean moves goes from 3." in effect


def test_places_go_by_the_order_of_play_and_the_findings_say_what_a_rule_does(cli):
    game = write_game("countdown.py", COUNTDOWN)
    said = flowing(cli("playtest", game, "steps=2,4", "games=100", "strategy.simulations=2"))
    places = rows("SELECT list(win_pct ORDER BY place) AS w FROM playtest_places GROUP BY label")
    assert sorted(list(each["w"]) for each in places) == [[0, 100, 0], [100, 0, 0]]
    assert "The 2nd to move wins 100.0 ±3.7%, which is clearly more than fair." in said
    assert "At this sample size, skill is not shown to count." in said
    assert "First mover win % goes from 0.0 at steps=2 to 100.0 at steps=4, up 100.0 ±" in said
    assert "Mean moves goes from 2.0 at steps=2 to 4.0 at steps=4, up 2.0." in said
    assert "No effect on draw %, mean choices or skill win % is shown" in said
    assert rows("SELECT DISTINCT strategy, dice, mean_choices FROM playtests") == [
        {"strategy": "mcts(simulations=2)", "dice": "none", "mean_choices": 2}
    ]
    page = Path(parlour.report()).read_text()
    assert all(text in page for text in ("Playtests", "How often each place", "3rd", "moves p95"))

    write_game(game, COUNTDOWN, "also on", "onward")
    assert "There are no current results" in cli("summary").out
    assert "Removed 4 configurations" in cli("prune", "--yes").out


def test_a_few_games_that_all_agree_show_nothing(workspace):
    game = write_game("countdown.py", COUNTDOWN)
    found = parlour.playtest(game, strategy="random", steps=[1, 2], games=4)
    assert sorted(found.first_mover_win_pct) == [0, 100]
    assert found.moves_p95_ci_high.isna().all()
    assert not any(w in text for text in found.attrs["findings"] for w in ("clearly", "goes from"))


def test_partners_win_together_and_so_do_all_but_a_single_loser(workspace):
    [pairs] = parlour.playtest(str(BRISCOLA), strategy="random", players=4, games=100).itertuples()
    assert pairs.draw_pct < 10
    assert pairs.fair_pct == pytest.approx((100 - pairs.draw_pct) / 2)
    [spoof] = parlour.playtest("spoof", players=3, games=100, workers=1).itertuples()
    assert (spoof.fair_pct, spoof.draw_pct) == (pytest.approx(200 / 3), 0)
    total = rows("SELECT sum(win_pct) AS pct FROM playtest_places WHERE game = 'coin_game'")
    assert total == [{"pct": pytest.approx(200)}]


def test_a_game_for_chips_is_solved_first_and_judged_by_them(workspace):
    found = parlour.playtest("kuhn_poker", games=3000, workers=1)
    [row] = found.itertuples()
    assert (row.strategy[:7], row.has_stakes) == ("solved@", True)
    assert row.first_mover_gain_ci_low < -1 / 18 < row.first_mover_gain_ci_high
    assert row.skill_gain_ci_low > 0
    assert "above the mean, so skill counts." in found.attrs["findings"][0]


def test_a_game_without_rivals_is_set_against_random_play(cli):
    strategies = ["optimal_score", "random"]
    found = parlour.playtest("shut_the_box", strategy=strategies, games=300, workers=1)
    scores = parlour.simulate("shut_the_box", strategy=strategies, games=300).mean_score
    assert list(found.mean_payoff) == pytest.approx(list(-scores))
    assert list(found.skill_gain) == pytest.approx([scores[1] - scores[0], 0])
    assert found[["first_mover_win_pct", "draw_pct", "skill_win_pct"]].isna().all(axis=None)
    said = flowing(cli("summary"))
    assert "above that of random players, so skill counts." in said
    assert "first mover" not in said


def test_a_larger_budget_and_a_merge_give_what_one_run_would(cli):
    game, keys = write_game(), {"strategy": "random", "goal": 12}
    whole = parlour.playtest(game, **keys, games=150, workspace="whole")
    parlour.playtest(game, **keys, games=40, workspace="part")
    assert cli("merge", "part").status == 0
    assert (
        "Played 220 games" in cli("playtest", game, "strategy=random", "goal=12", "games=150").err
    )
    assert parlour.playtest(game, **keys, games=150).equals(whole)
    [row] = whole.itertuples()
    lengths = (
        parlour.moves(row.config_id, games=range(150), trust=True).groupby("game_index").size()
    )
    assert (row.games, row.skill_games, row.mean_moves) == (150, 150, pytest.approx(lengths.mean()))
    ends = row.moves_p95_ci_low, row.moves_p95, row.moves_p95_ci_high
    assert ends == tuple(sorted(lengths)[rank - 1] for rank in (137, 143, 149))


def test_a_fault_of_the_game_is_named_with_a_replay_that_shows_it(cli):
    game = write_game("race.py", RACE, "else 1\n", "else 1 // (self.goal - 5)\n")
    result = cli("playtest", game, "strategy=random", "goal=5,6", "games=20")
    assert (result.status, "goal=6" in result.out) == (1, True)
    assert "the game raised ZeroDivisionError" in result.err
    words = result.err.split("To watch it: parlour ")[-1].split()[:3]
    assert "ZeroDivisionError" in cli(*words, "--trust").err


def test_among_equals_a_false_claim_is_rare():
    def row(rng, goal):
        won = rng.binomial(400, 0.5) / 4
        margin = 1.96 * math.sqrt(won * (100 - won) / 400)

        def figures(**values):
            ends = {"": 0, "_ci_low": -margin, "_ci_high": margin}
            return {name + end: v + by for name, v in values.items() for end, by in ends.items()}

        place = {"games": 400, **figures(win_pct=won, edge=won - 50)}
        return {
            "config_id": str(goal),
            "game": "liars_dice",
            "strategy": "odds",
            "seed": 0,
            "params": f'{{"dice": {goal}, "strategy": {{"name": "odds"}}}}',
            "games": 400,
            "fair_pct": 50,
            "has_stakes": False,
            "places": [place, place],
            **dict.fromkeys(["draw_pct", "mean_moves", "moves_p95", "mean_choices"]),
            **dict.fromkeys(["skill_win_pct", "skill_gain"]),
            **figures(first_mover_win_pct=won),
        }

    rng = np.random.default_rng(0)
    said = [findings_of_playtests([row(rng, n) for n in range(1, 7)]) for _ in range(300)]
    claims = sum("clearly" in fair.text or "goes from" in effect.text for fair, effect in said)
    assert 0 < claims < 0.05 * len(said)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"seats": "odds+reader"}, "seats cannot be set in a playtest"),
        ({"precision": 1}, "precision cannot be set in a playtest"),
        ({"strategy": "odds+reader"}, "one strategy fills a playtest's table"),
        ({"dise": 2}, 'Did you mean "dice"'),
    ],
)
def test_bad_keys_are_refused_before_any_work(workspace, keys, message):
    with pytest.raises(parlour.BadInput, match=message):
        parlour.playtest("perudo", **keys)
    assert not workspace.exists()


@pytest.mark.parametrize("game", ["perudo", "spoof"])
def test_one_strategy_in_every_seat_is_not_said_to_win_or_lose_every_game(cli, game):
    said = flowing(cli("simulate", game, "strategy=reader", "players=2,3", "games=50"))
    assert "mean rounds" in said
    assert "parlour playtest" in said
    assert not any(text in said for text in ("win %", "loss %", "100.0"))


def test_one_strategy_in_every_seat_of_poker_shows_what_it_pays_to_go_first(cli):
    said = flowing(cli("simulate", "kuhn_poker", "strategy=random", "games=10"))
    assert "random players=2 0.125" in said  # An eighth, by counting the six deals.
    assert "mean payoff" not in said


@pytest.mark.parametrize(("game", "games"), [("the_game", 200), ("spoof", 2000)])
def test_a_game_that_is_slow_move_by_move_gets_fewer_games(game, games):
    goals = PlaytestBlock(game, {}, Path()).goals()
    assert [goal.requests[0].budget.games for goal in goals] == [games, games]
