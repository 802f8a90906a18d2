"""Layouts that users write: those with mistakes, and those with unusual shapes."""

import numpy as np
import pytest
from stored import rows

import parlour
from parlour.base import BadInput
from parlour.games import CHANCE, BetOnTotal, Game, Layout, Move, Rules, Solving
from parlour.games.contract import all_games, solving_of
from parlour.games.layout_games import completed
from parlour.results.game_catalog import catalog


def pays(*amounts):
    """If the hands add up to 1."""
    return BetOnTotal(1, amounts)


def solving(positions, odds=None, *, is_duel=True):
    """`positions` gives the mover and the moves of each."""

    class Given(Layout):
        hands, start = [["a", "b"]] * 2, "start"

        def mover(self, position):
            return positions(position)[0]

        def moves(self, position):
            return positions(position)[1]

        def odds(self, position, deal):
            return odds(deal) if odds else super().odds(position, deal)

    class GivenSolving(Solving):
        revision, rules = 1, Rules

        def layout(self, rules):
            return Given()

        def is_duel(self, rules):
            return is_duel

    return GivenSolving()


@pytest.mark.parametrize(
    ("later", "said"),
    [
        ((1, []), "'later': it has no moves"),
        ((1, [Move("x", None), Move("x", None)]), "'later': it has two moves named \"x\""),
        ((1, [Move("x", "start")]), "'later': \"x\" leads back to 'start'"),
        (
            (1, [Move("x", None, pays(1, 0))]),
            "'later': after \"x\" with the hands a and b.*zero-sum",
        ),
        ((2, [Move("x", None)]), "'later': its mover is 2"),
        ((1, [Move("x,y", None)]), "'later': the name \"x,y\""),
    ],
)
def test_a_mistake_is_refused_with_its_position(later, said):
    positions = {"start": (0, [Move("go", "later")]), "later": later}
    with pytest.raises(BadInput, match=said):
        solving(positions.get).size(Rules())


def test_stakes_need_only_cancel_out_by_the_end():
    positions = {
        "start": (0, [Move("ante", "later", pays(-1, -1))]),
        "later": (1, [Move("take", None, pays(0, 2)), Move("give", None, pays(2, 0))]),
    }
    assert solving(positions.get).size(Rules()).actions == 6


def test_a_game_without_end_is_refused(monkeypatch):
    monkeypatch.setattr("parlour.games.contract.solving._MOST_COUNTED", 5000)
    with pytest.raises(BadInput, match="more than 5,000 positions"):
        solving(lambda at: (0, [Move("on", 1 if at == "start" else at + 1)])).size(Rules())


@pytest.mark.parametrize("game", ["coin_game", "liars_dice"])
def test_counting_agrees_with_the_games_own_formula(game):
    own = solving_of(game)
    assert Solving.size(own, own.rules()) == own.size(own.rules())


@pytest.fixture
def install(monkeypatch, workspace):
    def add(own):
        game = completed(Game(name="given", title="Given", solving=own))
        monkeypatch.setitem(all_games(), "given", game)
        catalog.cache_clear()

    yield add
    catalog.cache_clear()


def test_chance_may_begin_rule_out_hands_and_pay_fractions(install):
    """Chance shows the first player's hand, and the second then bets on a total of 1 or not."""
    bets = [Move("for", "toss", pays(-1 / 3, 1 / 3)), Move("against", "toss", pays(1 / 3, -1 / 3))]
    positions = {
        "start": (CHANCE, [Move("a", "wait"), Move("b", "wait", pays(1, -1))]),
        "wait": (0, [Move("wait", "bet")]),
        "bet": (1, bets),
        "toss": (CHANCE, [Move("heads", None), Move("tails", None)]),
    }
    install(solving(positions.get, lambda deal: [1 - deal[0], deal[0]]))
    [solve] = parlour.solve("given").itertuples()
    assert (solve.infosets, solve.player_values[0]) == (6, pytest.approx(1 / 4 - 1 / 6, abs=1e-3))
    assert np.isfinite(rows("SELECT utility FROM infosets")).all()
    played = parlour.simulate("given", seats="solved+random", games=400_000).iloc[0]
    assert played.exact_mean_payoff == pytest.approx(1 / 12, abs=1e-3)
    assert played.mean_payoff == pytest.approx(1 / 12, abs=0.003)
    with pytest.raises(BadInput, match="nobody can hold"):
        parlour.advise("given", hand="a", moves="b")


def test_odds_that_are_no_chances_are_refused(install, cli):
    positions = {
        "start": (0, [Move("go", "roll")]),
        "roll": (CHANCE, [Move("1", None, pays(1, -1))]),
    }
    install(solving(positions.get, lambda deal: [deal[0]]))
    assert "'roll': with the hands a and a its odds are [0]" in cli("solve", "given").err


def test_chosen_hands_among_three_are_simulated(install):
    coins = solving_of("coin_game")
    install(coins)
    keys = {"coins": 1, "payoff": "zero_sum", "games": 6000}
    played = parlour.simulate(
        "given", seats="solved(algorithm=dcfr, iterations=50)+random+random", **keys
    )
    assert list(played.seats_held) == [1, 2]
    assert played.exact_mean_payoff @ played.seats_held == pytest.approx(0, abs=1e-5)
    assert played.exact_mean_payoff[0] > 0.05
    assert np.allclose(played.mean_payoff, played.exact_mean_payoff, atol=0.03)
    assert list(parlour.moves(played.config_id[0], games=1).infoset[:3]) == ["choose"] * 3


def test_the_example_goes_from_nothing_to_a_tournament(one_die_installed, cli):
    entrants = ["random", "solved", "solved(algorithm=cfr, iterations=2)"]
    ranked = cli("tournament", "one_die", *entrants, "games=20k", "--format=json").rows
    assert [row["strategy"].partition("@")[0] for row in ranked] == ["solved", "solved", "random"]
    assert "(" not in ranked[0]["strategy"]
    assert {row["metric"] for row in ranked} == {"mean_payoff"}
    assert cli("advise", "one_die", "hand=3", "moves=bet").status == 0
