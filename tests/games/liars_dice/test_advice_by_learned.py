"""Advice where there is no solve."""

import numpy as np
import pytest
from tables import player

import parlour
from parlour.games.compiler import Seats
from parlour.games.liars_dice.rules import engine
from parlour.games.liars_dice.rules.options import LiarsDiceRules, perudo_options
from parlour.games.liars_dice.rules.typed_moves import read_move
from parlour.games.liars_dice.rules.view import MOVE
from parlour.games.liars_dice.search.play_outs import _position_of
from parlour.games.liars_dice.search.reading_hands import chances_of_at_least, read_hands

pytestmark = [pytest.mark.usefixtures("workspace"), pytest.mark.xdist_group("learning")]
CROWDED = "perudo hand=1,3,3,5,6 dice_left=5,5,5,5 bids=4x3,5x4,6x4,7x4"


def test_call_and_calza_are_among_the_rows_shown(cli, workspace):
    lines = cli("advise", *CROWDED.split()).out.splitlines()
    assert {"call", "calza"} <= {line.split()[0] for line in lines[2:14]}
    assert lines[14].startswith("... and")
    assert not workspace.exists()


@pytest.mark.parametrize(
    "position",
    [CROWDED, "liars_dice hand=2,3 dice_left=2,1 bids=1x1,1x4", f"{CROWDED} against=odds"],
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
    assert "and 0% given the bids" in cli(*command, "hand=2,3").out
    assert cli(*command, "hand=2,9").status == 2


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["learned", "profiler"])
def test_read_pct_is_calibrated_in_each_tenth(bot, monkeypatch):
    """For every quantity on the last bid's face, in positions from played games."""
    monkeypatch.setattr(
        "parlour.games.liars_dice.search.reading_hands._ASKED", 3000
    )  # Only noisier.
    rules, seen = LiarsDiceRules(players=4, dice=3, **perudo_options(4)), []
    players, cursor = [player("liars_dice", bot)] * 4, np.zeros(1, np.int64)
    slow, fast = Seats(players, interpreted=True), Seats(players)
    setup, state = engine.set_up(rules, 1, slow.memory())

    def noting(usual):
        def move(view):
            if view.last.quantity and view.luck % 3 == 0:
                readings = read_hands(*_position_of(rules, view, fast), view, fast, cursor)
                said = chances_of_at_least(readings, view.last.face, view.wild)
                found = engine.found_for(setup, state, view.last.face, view.wild)
                seen.extend((said[n], found >= n) for n in range(1, view.in_play + 1))
            return usual(view)

        return move

    movers = list(map(noting, slow.answers(MOVE)))
    for game in range(300):
        engine.play_game(engine.legal_move, setup, state, movers, [], game)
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
    assert read_move("dudo!") is None
