"""`parlour review` and `parlour card`."""

import re
from pathlib import Path

import pytest
from terminal import Session

from parlour.base import BadInput
from parlour.games.contract import Position, simulation_of
from parlour.games.liars_dice import CALL
from parlour.games.liars_dice.bots.card import follow_the_card
from parlour.games.liars_dice.rules.options import LiarsDiceRules, perudo_options
from parlour.games.liars_dice.words.positions import state_of
from parlour.games.liars_dice.words.recorded_games import DiceRecords
from parlour.games.liars_dice.words.records import names_in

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


def decisions(record, **options):
    names = names_in(record)
    rules = LiarsDiceRules(players=len(names), **perudo_options(len(names)) | options)
    seen = [
        (*each, each.state.view(each.state.mover))
        for each in DiceRecords().decisions(rules, record)
    ]
    return [
        (where["round"], move, view["hand"], view["dice_left"]) for _, move, where, view in seen
    ]


@pytest.mark.parametrize(
    "record",
    [
        GAME.lower(),
        GAME.upper(),
        GAME.replace("x", " "),
        GAME.replace("dudo", "calls!").replace("A loses", "B wins."),
        GAME.replace("A loses\n", ""),
        GAME.replace("B dudo\nA loses\n", ""),
        GAME.replace("\n\n", "\n"),
        GAME.replace("\n\n", "\n").replace("A loses\n", ""),
        GAME.replace("\n\n", "\n\nRound 2\n  # a note\n").replace("2 2 4 5 6", "22456"),
        re.sub(r"(?m)^(\w) ", r"\1:\t", GAME).replace("A", "Mary Ann").replace("B", "Mary"),
        GAME.replace("A, B, C", "A, B and C").replace("A 3x2", "A bids 3 × 2"),
    ],
)
def test_a_record_as_it_is_really_jotted_reads_the_same(record):
    assert decisions(record) == decisions(GAME)
    assert decisions(GAME)[-1][3] == [4, 5, 5]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("B 4x2", "C 4x2", "line 5: it is B's turn"),
        ("C 4x5", "C 3x5", "line 6: C bids 3x5, which does not beat 4x2"),
        ("C 4x5", "D 4x5", "line 6: .* one of A, B, C"),
        ("C 4x5", "C four fives", "line 6: .* not understood"),
        ("A loses", "C loses", "line 9: C cannot lose"),
        ("1 3 3 6", "1 3 3 6 6", "line 11: A has 4 dice here"),
        ("2 2 4 5 6", "2 2 4 5 7", "line 3: the faces run from 1 to 6"),
        ("2 2 4 5 6", "2 2 2 1 1", "line 9: A cannot lose"),
        ("A 3x2", "A dudo", "line 4: there is no bid to call"),
        ("A 4x3", "B 4x3", "line 12: it is A's turn"),
        ("A, B, C", "A, B, a", "line 1: .* a name of their own"),
    ],
)
def test_a_line_that_cannot_be_right_is_refused_by_its_number(old, new, said):
    with pytest.raises(BadInput, match=said):
        decisions(GAME.replace(old, new))


def test_a_blunder_is_found_and_told(cli):
    record = GAME.partition("A 5x2")[0] + "A 12x3"
    Path("game.txt").write_bytes(("\ufeff" + record.replace("\n", "\r\n")).encode())
    result = cli("review", "perudo", "game.txt", "--format=json")
    opening, blunder = result.rows
    assert (opening["move"], 0 <= opening["loss"] < 0.15) == ("3x2", True)
    assert (blunder["move"], blunder["line"], blunder["loss"] > 0.7) == ("12x3", 7, True)
    assert f"A chose 12x3; that was 0% likely. The best was {blunder['best']}" in result.err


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
