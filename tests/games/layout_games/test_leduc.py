"""Leduc poker, which is the first game with chance after the deal."""

import numpy as np
import pytest
from stored import rows
from terminal import Session

import parlour
from parlour.games import CHANCE, Round
from parlour.games.contract import all_deals, solving_of

pytestmark = pytest.mark.usefixtures("workspace")

OPEN_SPIEL = [
    ("cfr", 10, 1.777157966337538),
    ("cfr", 100, 0.19143270600919524),
    ("cfr_plus", 10, 1.2208778031808132),
    ("cfr_plus", 100, 0.02683198994179567),
]
"""NashConv by OpenSpiel 2.0.2, with the players updating in turn."""


@pytest.mark.parametrize(("algorithm", "iterations", "nash_conv"), OPEN_SPIEL)
def test_cfr_goes_as_in_open_spiel(algorithm, iterations, nash_conv):
    found = parlour.solve("leduc_poker", algorithm=algorithm, iterations=iterations, target=0)
    assert found.nash_conv[0] == pytest.approx(nash_conv, abs=1e-9)


def test_the_value_is_the_known_one_and_advice_agrees_with_the_stored_infosets():
    [solve] = parlour.solve("leduc", target=1e-4).itertuples()
    assert (solve.infosets, solve.value_low <= -0.0856064 <= solve.value_high) == (288, True)
    [(utility, beliefs)] = rows(
        "SELECT utility, beliefs FROM infosets WHERE infoset = 'Q|bet,call,K,bet'"
    )
    found = parlour.advise("leduc_poker", hand="q", moves="bet,call,k,bet")
    assert (found.play_pct @ found.value) / 100 == pytest.approx(utility)
    assert [found[f"card_{card}_pct"][0] / 100 for card in "JQK"] == pytest.approx(beliefs)


def value_of_even_play(round_):
    """Player 0's, by a plain walk."""
    if round_.over:
        return round_.payoffs[0]
    even = dict.fromkeys(round_.actions, 1 / len(round_.actions))
    chances = round_.chances if round_.player == CHANCE else even
    return sum(p * value_of_even_play(round_.after(move)) for move, p in chances.items() if p)


def test_the_best_response_to_even_play_is_open_spiels_and_its_value_a_plain_walks():
    [found] = parlour.exploit("leduc_poker", "random").itertuples()
    assert found.nash_conv == pytest.approx(4.747222222222222, abs=1e-9)
    solving = solving_of("leduc_poker")
    layout = solving.layout(solving.rules())
    values = [value_of_even_play(Round(layout, deal)) for deal in all_deals(layout)]
    weights = [layout.deal_weight(deal) for deal in all_deals(layout)]
    assert found.player_values[0] == pytest.approx(np.average(values, weights=weights))


@pytest.mark.parametrize(
    ("position", "said"),
    [
        ("hand=A", "one of J, Q, K"),
        ("hand=J moves=bet,call", "what chance gave: J or Q or K"),
        ("hand=J moves=bet,call,bet", "where chance gives J or Q or K"),
        ("hand=J moves=bet,raise,raise", "where one must fold or call"),
    ],
)
def test_a_position_that_cannot_be_is_refused(cli, position, said):
    assert said in cli("advise", "leduc_poker", *position.split()).err


@pytest.mark.parametrize("strategy", ["solved", "random", "solved(iterations=5)"])
def test_a_person_plays_and_sees_the_card_turned_up(capsys, monkeypatch, workspace, strategy):
    run = Session(capsys, monkeypatch, workspace)
    run("play", "leduc", f"strategy={strategy}", "rounds=12", "seed=1", typed=lambda _: "c")
    assert (run.status, "is turned up." in run.out, "in 12 rounds" in run.out) == (0, True, True)
