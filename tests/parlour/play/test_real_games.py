"""`parlour advise perudo` with no hand, which follows a real game, and the levels of `play`."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from terminal import Session

import parlour
from parlour.base import BadInput
from parlour.play import RealTable
from parlour.play.seating import with_level_seated

ROUND = ["2 2 4 5 6", "me", "three 2s", "4 2", "Cy 4x5", "5x2", "dudo"]


@pytest.fixture
def run(capsys, monkeypatch, workspace):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    return Session(capsys, monkeypatch, workspace)


def followed(*typed, players="Me, Bob, Cy", **keys):
    game = RealTable.begun("perudo", players, keys, None).game
    for text in typed:
        game.enter(text)
    return game


def seen(game):
    return game.state.view(game.state.mover)


@pytest.mark.parametrize("seed", range(3))
def test_what_is_typed_gives_the_view_that_the_player_had(seed):
    state, game = parlour.start("perudo", players=3, dice=2, seed=seed), followed(dice=2)
    game.enter(["me", "Bob", "Cy"][state.mover])
    while state.mover is not None and state.hand(0):
        if not state.view(0)["moves"]:
            game.enter(" ".join(map(str, state.hand(0))))
        assert (game.state and seen(game)) == (state.view(0) if state.mover == 0 else None)
        moves = state.legal_moves()
        move = moves[-1 - len(state.history) % 2] if len(state.view(0)["moves"]) > 1 else moves[0]
        game.enter(move)
        for hand in filter(None, state.play(move)[0].get("hands", [])[1:]):
            game.enter(" ".join(map(str, hand)))
    assert game.prompt() is None


@pytest.mark.parametrize(
    "end", [["I lose"], ["", "", "me"], ["there were 3"], ["3 3 3 3 3", "Cy shows 44556"]]
)
def test_a_round_ends_in_any_way_that_tells_who_lost(end):
    view = seen(followed(*ROUND, *end, "1 3 3 6"))
    assert (view["dice_left"], view["hand"], view["round"]) == ([4, 5, 5], [1, 3, 3, 6], 1)


def test_a_calza_and_a_palifico_are_kept_count_of():
    game = followed(
        "4 4", "Ann 1x4, me 2x4, Cy calza", "", "", players="Ann, Me, Cy", dice_left="2,2,3"
    )
    assert game.prompt().question == "Was it exact?"
    assert "palifico" in "".join(line.text for line in game.enter("no"))
    game.enter("I have 1 6. Cy 1 ace, Ann 2 aces")
    assert (seen(game)["dice_left"], seen(game)["is_palifico"]) == ([3, 2, 1], True)
    game.enter("Ann has 2 dice")
    assert seen(game)["dice_left"] == [2, 2, 1]


PIECES = [*ROUND, "", "Bob", "Bob loses", "I win", "calza", "1 2 3 4", "6x6", "no", "Cy 3 left"]


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.integers(0, len(ROUND)), st.lists(st.sampled_from(PIECES), min_size=4, max_size=12))
def test_a_refusal_changes_nothing_and_undo_takes_back_one_entry(start, typed):
    game = followed(*ROUND[:start])
    for text in typed:
        before = game.record, game.prompt()
        with suppress(BadInput):
            game.enter(text)
            game.undo()
        assert (game.record, game.prompt()) == before
        with suppress(BadInput):
            game.enter(text)
    RealTable("perudo", game.record, {}, None)


def test_a_game_is_advised_on_saved_resumed_and_reviewed(run):
    typed = ["Ann, Bob", "Zoë (me), Bob & Cy", *ROUND[:3], "9x2", "undo", "2x2", *ROUND[3:]]
    run("advise", "perudo", typed=[*typed, "3 3 3 3 3", KeyboardInterrupt()])
    [first] = Path().glob("perudo-*.txt")
    kept, advised = first.read_text(), re.findall(r"^  (?:Bid (\S+)|(Call))\. ", run.out, re.M)
    assert (run.status, "9x2" in kept, kept.endswith("Bob shows 3 3 3 3 3\n")) == (130, False, True)
    assert re.search("put Me among.*Taken back: Bob bids 9x2.*does not beat", run.out, re.DOTALL)
    run("advise", "perudo", "--resume", first, typed=["Zoë loses", "quit"])
    [second] = set(Path().glob("perudo-*.txt")) - {first}
    assert (first.read_text(), "You 4, Bob 5, Cy 5" in run.out) == (kept, True)
    review = parlour.review("perudo", second)
    assert (set(review.player), review.attrs["warnings"]) == ({"Zoë"}, [])
    assert review.best.tolist() == [bid or "call" for bid, _ in advised]
    assert run("advise", "perudo", "--save", first).status == 2
    assert first.read_text() == kept


def test_a_game_that_cannot_be_saved_is_printed(run):
    Path("gone").mkdir()
    answers = iter(["3", "2 2 4 5 6", "quit"])

    def typed(_):
        with suppress(FileNotFoundError):
            Path("gone").rmdir()
        return next(answers)

    run("advise", "perudo", "--save", "gone/game.txt", typed=typed)
    assert re.search("could not be saved.*Players: You, P2, P3.*have 2 2 4 5 6", run.out, re.DOTALL)


def test_a_played_games_record_gives_the_views_that_its_hints_had(workspace):
    table, views = parlour.table("perudo", players=3, dice=2, level="easy", seed=1), []
    while table.advance() is not None and table.state.mover is not None:
        views.append(table.state.view(0))
        table.play("I call Bram" if views[-1]["moves"] else table.state.legal_moves()[0])
    assert [each.state.view(0) for each in table.decisions()] == views
    assert views[-1]["earlier_rounds"]


@pytest.mark.parametrize(
    ("game", "level", "seated"),
    [
        ("perudo", "medium", "(reader"),
        ("coin_game", "Medium", "(likeliest)"),
        ("the_game players=2", "hard", "(simple_signals"),
        ("kuhn_poker", "easy", "others play random"),
    ],
)
def test_a_level_seats_its_bots(run, game, level, seated):
    assert seated in run("play", *game.split(), f"level={level}", "seed=1").out
    assert run.status == 0


def test_a_level_is_saved_as_its_strategy():
    assert with_level_seated("perudo", 4, {"level": "hard"}) == {"strategy": "searcher"}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("perudo level=herd", 'Did you mean "hard"'),
        ("perudo level=easy strategy=odds", "strategy cannot be given with it"),
        ("shut_the_box level=easy", "played alone"),
    ],
)
def test_a_level_that_cannot_be_is_refused(run, keys, said):
    assert (run("play", *keys.split()).status, said in run.err) == (2, True)
