"""`parlour review` and `parlour card`."""

import re
from pathlib import Path

import pytest
from terminal import Session

from parlour.games.contract import Position, simulation_of
from parlour.games.liars_dice import CALL
from parlour.games.liars_dice.bots.card import follow_the_card
from parlour.games.liars_dice.rules.options import LiarsDiceRules, perudo_options
from parlour.games.liars_dice.words.positions import state_of

GAME = """\
Players: A, B, C

A has 2 2 4 5 6
A 3x2
B 4x2
C 4x5
A 5x2
B dudo
A loses

A has 1 3 3 6
A 4x3
B 5x3
C 6x3
A calza
"""


def test_a_blunder_is_found_and_told(cli):
    record = GAME.partition("A 5x2")[0] + "A 12x3"
    Path("game.txt").write_bytes(("\ufeff" + record.replace("\n", "\r\n")).encode())
    result = cli("review", "perudo", "game.txt", "--format=json")
    opening, blunder = result.rows
    assert (opening["move"], 0 <= opening["loss"] < 0.15) == ("3x2", True)
    assert (blunder["move"], blunder["line"], blunder["loss"] > 0.7) == ("12x3", 7, True)
    assert f"A chose 12x3. The best was {blunder['best']}" in result.err
    assert "12x3 is 0% likely by the hand alone" in result.err


def test_a_record_is_judged_around_its_wrong_lines_but_not_past_its_size(cli):
    Path("game.txt").write_text(GAME.replace("B 4x2", "B mumbles").replace("C 4x5", "D 4x5"))
    result = cli("review", "perudo", "game.txt", "--format=json")
    assert [row["move"] for row in result.rows] == ["4x3", "calza"]
    assert re.findall(r"Warning: game.txt: (\w+ \d)", result.err) == ["line 5", "line 6", "round 1"]
    Path("game.txt").write_text(GAME.ljust(200_001))
    assert "larger than the limit of 200,000 bytes" in cli("review", "perudo", "game.txt").err


@pytest.mark.parametrize(
    "game", ["perudo players=3 dice=2", "liars_dice players=2 dice=2 sudden_death=true"]
)
def test_a_game_that_is_played_can_be_reviewed_and_saved(capsys, monkeypatch, workspace, game):
    def typed(screen):
        prompt = screen.rpartition("\n")[2]
        offered = re.match("Type (review|save)", prompt)
        return offered[1] if offered else "1 2" if "Your bid" in prompt else "call"

    run, name = Session(capsys, monkeypatch, workspace), game.split()[0]
    run("play", *game.split(), "strategy=odds", "seed=3", typed=typed)
    reviewed = run("review", name, f"{name}-3.txt").out  # It solves the small rounds.
    Path(f"{name}-3.txt").unlink()
    played = run("play", *game.split(), "strategy=odds", "seed=3", typed=typed).out
    assert (run.status, "loss" in reviewed, reviewed in played) == (0, True, True)


def test_the_bot_keeps_to_the_printed_limits():
    rules = LiarsDiceRules(players=3, **perudo_options(3))
    [_, held_none, _, held_two, *_] = simulation_of("liars_dice").card(rules).tables[0].rows[0]
    for hand, limit in (("23466", int(held_none)), ("13456", int(held_two))):
        typed = ({"hand": hand, "dice_left": "5,5,5", "bids": f"{n}x5"} for n in (limit, limit + 1))
        moves = [follow_the_card(state_of(rules, Position(each)).movers_view()) for each in typed]
        assert [move == CALL for move in moves] == [False, True]


@pytest.mark.parametrize(
    ("game", "said"), [("perudo", "25% is fair"), ("shut_the_box", "optimal_score")]
)
def test_a_card_is_one_page_that_says_how_it_does(cli, game, said):
    for ending in ("pdf", "html", "txt"):
        assert cli("card", game, "games=50", "--output", f"card.{ending}").status == 0
    assert Path("card.pdf").read_bytes().count(b"/Type /Page ") == 1
    assert all(said in Path(f"card.{ending}").read_text() for ending in ("html", "txt"))
    assert "These have: liars_dice, shut_the_box" in cli("card", "spoof", "--output", "a.pdf").err
