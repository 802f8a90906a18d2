"""Advice on Liar's Dice, by the search."""

from dataclasses import replace

import numpy as np
import pytest
from tables import player

import parlour
from parlour.advice import WorkspacePolicies
from parlour.games.compiler import Seats
from parlour.games.liars_dice.rules import Bid, found_for, read_move
from parlour.games.liars_dice.search.coaching import CoachsSearch

pytestmark = [pytest.mark.usefixtures("workspace"), pytest.mark.xdist_group("learning")]
CROWDED = "perudo hand=1,3,3,5,6 dice_left=5,5,5,5 bids=4x3,5x4,6x4,7x4"


def test_call_and_calza_are_among_the_rows_shown(cli, workspace):
    lines = cli("advise", *CROWDED.split()).out.splitlines()
    assert {"call", "calza"} <= {line.split()[0] for line in lines[2:14]}
    assert lines[14].startswith("... and")
    assert not workspace.exists()


@pytest.mark.parametrize(
    "position",
    [CROWDED, "liars_dice hand=2,3 dice_left=2,3 bids=1x1,1x4", f"{CROWDED} against=odds"],
)
def test_the_order_the_mix_the_values_and_the_sentence_agree_or_it_says_why(position):
    game, *pairs = position.split()
    found = parlour.advise(game, **dict(pair.split("=") for pair in pairs))
    sentence, highest = found.attrs["advice"], found.move[found.value.idxmax()]
    assert set(found.basis) == {"learned"}
    assert found.play_pct.sum() == pytest.approx(100)
    assert found.play_pct.round(1).is_monotonic_decreasing
    assert sentence.lower().removeprefix("bid ").startswith(found.move[0])
    assert (f"The value of {highest} is" in sentence) == (highest != found.move[0])


def test_an_absurd_jump_is_called():
    for bid in ("11x2", "14x6", "8x1"):
        found = parlour.advise("perudo", hand="3,3,4,5,5", dice_left="5,5,5,5", bids=f"4x3,{bid}")
        assert (found.move[0], found.play_pct[0]) == ("call", 100)


def test_it_advises_no_bid_that_cannot_be_true():
    found = parlour.advise("perudo", hand="2,3,4,6", dice_left="4,2", bids="1x5,1x1,3x3")
    assert found.move[0] == "call"
    assert (found.play_pct[found.true_pct == 0] == 0).all()


def test_a_small_round_is_solved_first_and_a_likely_bid_is_not_called():
    found = parlour.advise("perudo", hand="4,6", dice_left="2,2", bids="1x6,1x1")
    assert found.move[0] != "call" or found.read_pct[0] < 80
    assert found.risk_pct[0] < found.risk_pct.min() + 5
    assert len(parlour.sql("FROM solve_summary")) == 1


def test_an_opening_is_a_few_moves_with_their_reasons():
    found = parlour.advise("perudo", hand="2,3,4,5,6", dice_left="5,5,5,5")
    assert (found.play_pct > 0).sum() <= 3
    assert f"{found.move[0]} is {found.true_pct[0]:.0f}% likely" in found.attrs["advice"]
    assert f"lose the round {found.risk_pct[0]:.0f}%" in found.attrs["advice"]
    assert "rarer" not in found.attrs["advice"]


def test_searcher_is_refused_as_a_known_rival(cli):
    assert "too slow" in cli("advise", *CROWDED.split(), "against=searcher").err


def test_a_known_rival_is_read_as_it_plays():
    position = {"hand": "2,3", "dice_left": "2,1", "bids": "1x4"}
    read = {
        bot: parlour.advise("liars_dice", **position, against=bot)
        .set_index("move")
        .read_pct["call"]
        for bot in ("odds", "random")
    }
    assert read["odds"] > 98
    assert read["random"] == pytest.approx(100 / 6, abs=6)


@pytest.mark.slow
def test_a_plug_in_can_be_that_rival(cli, tmp_path):
    (tmp_path / "Liar.py").write_text(
        "from parlour.games.liars_dice import *\n"
        "def move(view): return CALL if view.last.quantity else Bid(1, 5 if view.hand[4] else 4)\n"
        "mine = Bot(move)\n"
    )
    command = ["advise", "liars_dice", "dice_left=2,1", "bids=1x4", "against=Liar.py:mine"]
    assert "and under 1% given the bids" in cli(*command, "hand=2,3").out
    assert cli(*command, "hand=2,9").status == 2


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "is_known"), [("learned", False), ("profiler", True)])
def test_read_pct_is_calibrated_in_each_tenth(bot, is_known, monkeypatch):
    """For every quantity on the last bid's face, in positions from played games."""
    monkeypatch.setattr("parlour.games.liars_dice.search.coaching._ASKED", 1000)  # Only noisier.
    policies, seen = WorkspacePolicies("liars_dice", None, may_wait=False), []
    for game in range(200):
        state = parlour.start("perudo", dice=3, seed=1, game_index=game)
        weights = policies.trained(state.rules, may_train=False).player.weights
        seats = Seats([replace(player("liars_dice", bot), weights=weights)] * 4)
        while state.mover is not None:
            view = state.movers_view()
            if view.last.quantity and (game + len(state.history)) % 2:
                search = (
                    CoachsSearch.against(state, seats, np.zeros(1, np.int64))
                    if is_known
                    else CoachsSearch.of(state, policies)
                )
                found = found_for(state.setup, state.arrays, view.last.face, view.wild)
                bids = (Bid(n, view.last.face) for n in range(1, view.in_play + 1))
                seen += [(search.chances(bid)[1], found >= bid.quantity) for bid in bids]
            state.play(state.ask(seats))
    said, was = np.array(seen).T
    for tenth in range(10):
        own = np.minimum(9, (10 * said).astype(int)) == tenth
        assert own.sum() > 200
        assert was[own].mean() == pytest.approx(said[own].mean(), abs=0.05), tenth


def test_perudo_is_listed_named_and_played_as_itself(cli):
    listed = " ".join(cli("list", "perudo").out.split())
    assert "Perudo: parlour simulate perudo" in listed
    assert "bidding plain, perudo perudo" in listed
    shown = cli("simulate", "perudo", "seats=odds+random+random", "faces=8", "games=20").out
    assert "odds+2×random faces=8 Perudo" in shown
    assert "Perudo, players=3 faces=8: " in shown
    assert "Perudo" not in cli("simulate", "perudo", "calza=false", "games=20").out
    assert read_move("dudo!", None) == "call"
