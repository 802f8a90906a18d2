"""Saving, resuming and reviewing a game, at the terminal and from Python."""

import json
import re
import resource
from pathlib import Path

import numpy as np
import pytest
from terminal import Session

import parlour

NAN_AT_A_ROLL_THAT_NEVER_COMES = """\
from parlour.games.shut_the_box import Policy

mine = Policy(lambda choice: float("nan") if choice.roll == 12 and choice.open == 511 else 0.0)
"""


@pytest.fixture
def run(capsys, monkeypatch, workspace):
    return Session(capsys, monkeypatch, workspace)


def first_listed(screen):
    """Shuts the first set that is listed, with two dice, and takes all that is offered after."""
    *_, listing, prompt = screen.splitlines()
    if offer := re.match(r"Type (review|save)", prompt):
        return offer[1]
    if prompt.startswith("Roll one die"):
        return "no"
    return listing.partition("You may shut: ")[2].partition(" |")[0] or "list"


def test_a_game_is_resumed_from_the_file_that_it_is_saved_to(run):
    whole = run("play", "shut_the_box", "seed=1", "--save", "whole.json", typed=first_listed).out
    run("play", "shut_the_box", "seed=1", "--save", "game.json", typed=["1 3 4", "quit"])
    assert "saved in game.json, for `parlour play --resume` or" in run.out
    assert json.loads(Path("game.json").read_text())["moves"] == ["1+3+4"]
    run("play", "shut_the_box", "--resume", "game.json", "--save", "game.json", typed=first_listed)
    assert re.search(r"Score: \d+", whole)[0] in run.out
    assert Path("game.json").read_text() == Path("whole.json").read_text()


def test_a_review_is_the_same_after_play_and_of_the_file_the_table_and_the_state(run):
    played = run("play", "shut_the_box", "seed=1", typed=first_listed).out
    assert "Turn 0: You chose 1+3+4. The best was 8, by " in played
    assert run("review", "shut_the_box", "shut_the_box-1.json").out in played
    table = parlour.table(Path("shut_the_box-1.json"))
    review = parlour.review(table)
    assert review.equals(parlour.review("shut_the_box", "shut_the_box-1.json"))
    assert review.loss.equals(parlour.review(table.state).loss)
    scores = parlour.advise("shut_the_box", roll=8).set_index("move").mean_score
    assert review.loss[0] == scores["1+3+4"] - scores["8"]


def test_a_review_finds_no_fault_with_the_best_play(workspace):
    for seed in range(10):
        state = parlour.start("shut_the_box", seed=seed)
        while state.mover is not None:
            state.play(parlour.ask("optimal_score", state))
        review = parlour.review(state)
        assert (review.loss.max(), review.attrs["worst"]) == (0, [])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("3 5", "it is no saved game"),
        ("[]", "no saved game, which has"),
        ('{"game": "shut_the_box", "keys": {"seed": 1}, "moves": ["9"]}', "move 1 of the saved"),
        ('{"game": "shut_the_box", "keys": {"seed": 1, "tiles": 99}, "moves": []}', "tiles"),
    ],
)
def test_a_wrong_file_is_refused_and_kept(run, text, said):
    Path("game.json").write_text(text)
    assert run("play", "shut_the_box", "--resume", "game.json", "--save", "game.json").status == 2
    assert said in run.err
    assert Path("game.json").read_text() == text


def test_replay_shows_a_failure_at_a_question_that_no_move_needed(run):
    Path("mine.py").write_text(NAN_AT_A_ROLL_THAT_NEVER_COMES)
    with pytest.raises(parlour.WorkFailed, match="NaN"):
        parlour.simulate("shut_the_box", strategy="mine.py:mine", games=1)
    assert run("replay", parlour.sql("FROM configs").config_id[0], 0, "--trust").status == 1
    assert "Score: " in run.out
    assert "as NaN" in run.err


def test_a_game_with_no_state_is_replayed_but_not_played(pig_installed, run):
    config_id = parlour.simulate("pig", games=3).config_id[0]
    assert "Matches the stored result" in run("replay", config_id, 2).out
    for command in (["play", "pig"], ["replay", config_id, 2, "--format=csv"]):
        assert run(*command).status == 2
        assert "pig has no `GameState`" in run.err


def test_a_person_neither_moves_for_a_bot_nor_gets_a_hint_from_its_hand(workspace):
    table = parlour.table("spoof", players=3, seat=0, seed=1)
    for call in (table.hint, lambda: table.play("1")):
        with pytest.raises(parlour.BadInput, match="Ada's turn"):
            call()
    assert table.state.history == []
    watched = parlour.table("spoof", seat="none")
    watched.advance()
    with pytest.raises(parlour.BadInput, match="is over"):
        watched.hint()


def test_a_table_with_numpy_keys_is_saved_as_json(workspace):
    bot = {"name": "reader", "noise": np.float32(0.1)}
    table = parlour.table("spoof", players=np.int64(3), game_index=np.int8(2), strategy=bot)
    table.advance()
    again = parlour.table(json.loads(json.dumps(table.saved())))
    assert (again.events, again.strategies) == (table.events, table.strategies)


@pytest.mark.parametrize(
    "call",
    [
        lambda state: parlour.ask("You", state),
        lambda state: parlour.ask(state, "reader"),
        lambda _: parlour.table("spoof", workspace=3),
        lambda _: parlour.table({"game": "spoof", "keys": {"seed": None}, "moves": []}),
        lambda _: parlour.review("spoof", 3),
        lambda _: parlour.review(None, "game.json"),
        lambda state: parlour.review(state, players=3),
        lambda state: parlour.review(state, workspace=3),
    ],
)
def test_a_wrong_argument_is_bad_input(call, workspace):
    with pytest.raises(parlour.BadInput):
        call(parlour.start("spoof"))


def test_a_save_that_cannot_be_written_leaves_the_earlier_one(run):
    run("play", "shut_the_box", "seed=1", "--save", "game.json", typed=["quit"])
    earlier, limits = Path("game.json").read_text(), resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(_screen):
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
        return "quit"

    try:
        run("play", "shut_the_box", "--resume=game.json", "--save=game.json", typed=fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (run.status, "could not be saved" in run.err) == (1, True)
    assert Path("game.json").read_text() == earlier
