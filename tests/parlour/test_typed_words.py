"""A misspelt key is named by every command, and a name is taken and shown as it was typed."""

import inspect
from pathlib import Path

import pytest
from hypothesis import given, strategies as st
from stored import write_sweep

import parlour
from parlour.cli.app import app
from parlour.cli.arguments import listed

RECORD = "Players: A, B\nA has 2 2 4 5 6\nB has 1 2 3 3 6\nA 1x2\nB dudo\n"
WITH_A_MISSPELT_KEY = [
    "play perudo plyers=2",
    "play the_game plyers=2",
    "play shut_the_box plyers=2",
    "play spoof plyers=2",
    "play coin_game plyers=2",
    "play kuhn_poker plyers=2",
    "play liars_dice strategy=solved plyers=2",
    "advise perudo hand=1,2 dice_left=2,2 plyers=2",
    "advise the_game plyers=2",
    "advise shut_the_box roll=8 plyers=2",
    "advise spoof plyers=2",
    "advise kuhn_poker plyers=2",
    "review perudo game.txt plyers=2",
    "review liars_dice game.txt plyers=2",
    "review perudo misspelt.txt",
    "card perudo plyers=2 --output card.txt",
    "card shut_the_box plyers=2 --output card.txt",
    "run night.toml",
    "run top.toml",
    "run baseline --cluster top.toml",
    "simulate the_game plyers=2",
    "simulate the_game strategy.plyers=2",
    "simulate the_game strategy=simple(plyers=2)",
    "solve coin_game plyers=2",
    "compare the_game simple best plyers=2",
    "compare perudo odds reader plyers=2",
    "tournament the_game simple best plyers=2",
    "tournament perudo odds reader plyers=2",
    "tune the_game simple strategy.reach=0..3 plyers=2",
    "tune the_game simple strategy.plyers=0..3",
    "train perudo plyers=2",
    "playtest perudo plyers=2",
    "exploit liars_dice odds plyers=2",
    "exploit kuhn_poker random plyers=2",
    "schedule night.toml --cron=*\t*\t*\t*\t*",
    "notify night.toml",
    "plot shut_the_box plyers=2 --output plot.png",
    "plot shut_the_box x=plyers --output plot.png",
    *(f"{command} --plyers=2" for command in ("summary", "report", "status", "prune", "list")),
    *(f"{command} --plyers=2" for command in ("sql q", "replay a 0", "merge a", "new a b")),
    "check a.py --plyers=2",
    "serve --plyers=2",
]


@pytest.mark.parametrize("command", WITH_A_MISSPELT_KEY)
def test_a_misspelt_key_is_named(cli, command):
    Path("game.txt").write_text(RECORD)
    Path("misspelt.txt").write_text(f"Rules: plyers=2\n{RECORD}")
    Path("top.toml").write_text("plyers = 2")
    write_sweep("plyers = 2")
    if command.startswith("plot"):
        parlour.simulate("shut_the_box", games=5)
    result = cli(*command.split(" "))
    assert (result.status, "plyers" in result.err) == (2, True), result.err


def test_every_command_is_tried_and_with_a_key_if_it_takes_any():
    for command in app.registered_commands:
        takes_keys = {"keys", "pairs", "words"} & {*inspect.signature(command.callback).parameters}
        own = [each for each in WITH_A_MISSPELT_KEY if each.split()[0] == command.name]
        assert [each for each in own if " plyers=" in each or not takes_keys], command.name


def test_review_offers_the_key_that_was_meant(cli):
    Path("game.txt").write_text(f"Rules: palafico=false\n{RECORD}")
    assert 'Did you mean "palifico"?' in cli("review", "perudo", "game.txt").err


@pytest.mark.parametrize("written", ["a,b", "[a, b]", "['a', \"b\"]", '"a,b"', " a , b, "])
def test_a_list_may_be_written_as_in_a_sweep(written):
    assert listed(written) == ["a", "b"]


@given(st.lists(st.text("[]'\"/:ab", max_size=6).map("{}x.py:mine".format), min_size=1))
def test_no_bracket_or_quote_in_a_files_name_is_lost(names):
    assert listed(",".join(names)) == listed(f"[{','.join(names)}]") == names


def test_a_name_that_looks_like_markup_is_shown_as_it_is(cli):
    file = "[red]:smile:a.py"
    cli("new", "shut_the_box", file)
    for command in [
        ["simulate", "shut_the_box", f"strategy={file}:mine", "games=5"],
        ["tournament", "shut_the_box", f"{file}:mine", "greedy", "games=5"],
        ["summary"],
    ]:
        result = cli(*command)
        assert (result.status, f"{file}:mine" in result.out) == (0, True), result.err
