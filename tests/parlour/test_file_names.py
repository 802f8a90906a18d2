"""Names that are not UTF-8, or that the locale cannot read."""

import os
from pathlib import Path

import pytest
from stored import last_run, value, write_sweep

import parlour

LATIN = os.fsdecode(b"caf\xe9")


@pytest.mark.slow
def test_a_sweep_runs_under_a_name_that_spells_the_byte_out(cli, servers):
    parlour.simulate("the_game", games=10)
    assert cli("run", write_sweep("games = 10", f"{LATIN}.toml")).status == 0
    assert last_run("sweep") == r"caf\xe9"


@pytest.mark.parametrize(
    "command",
    [
        ["simulate", "the_game", "--workspace", LATIN],
        ["simulate", "shut_the_box", f"strategy={LATIN}.py:mine"],
        ["simulate", "shut_the_box", "strategy=link/mine.py:mine"],
        ["sql", f"SELECT '{LATIN}'"],
    ],
    ids=["workspace", "plug-in", "its folder", "query"],
)
def test_what_could_not_be_found_again_is_refused_before_any_change(cli, command):
    for file in [f"{LATIN}.py", f"{LATIN} folder/mine.py"]:
        cli("new", "shut_the_box", file)
    Path("link").symlink_to(f"{LATIN} folder")
    before = set(Path().iterdir())
    result = cli(*command)
    assert (result.status, "not read as UTF-8" in result.err) == (2, True)
    assert set(Path().iterdir()) == before


def test_a_locale_that_cannot_read_a_plug_ins_name_is_told_what_to_set(cli, processes, workspace):
    cli("new", "shut_the_box", "stratégie.py")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = processes.parlour(
        "simulate", "shut_the_box", "strategy=stratégie.py:mine", env=ascii_only
    )
    run.ends_with(2)
    assert "Set PYTHONUTF8=1" in run.output
    assert not workspace.exists()


@pytest.mark.parametrize("name", ["a\\[b]", "a%20b"])
def test_an_awkward_workspace_keeps_its_games(workspace, name):
    parlour.simulate("the_game", games=10, workspace=name)
    assert value("SELECT count(*) FROM the_game_games", name) == 10
