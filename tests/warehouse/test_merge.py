import os
import shutil
from pathlib import Path

import pytest
from stored import result_files, results, rows, value

import parlour
from parlour.warehouse.files import parquet

ALL_KINDS = Path(__file__).with_name("format-1-all-kinds")
VIEWS = """
    runs configs run_configs histograms exact_distributions plugins plugin_files trials standings
    standings_history head_to_head solve_summary policies exploits liars_dice_games
"""


def files_in(folder):
    return {file: (file.stat().st_mtime_ns, file.stat().st_size) for file in folder.rglob("*")}


def everything(place=None):
    return {view: str(rows(f"FROM {view} ORDER BY ALL", place)) for view in VIEWS.split()}


@pytest.fixture(autouse=True)
def _no_report(monkeypatch):
    monkeypatch.setattr("parlour.reports.refresh_report", lambda _: None)


@pytest.fixture
def other(tmp_path):
    parlour.simulate(
        "the_game", strategy="simple", players=[2, 3], games=900, workspace=tmp_path / "b"
    )
    return tmp_path / "b"


def test_all_kinds_come_whole_from_an_untouched_workspace_and_only_once(cli, workspace, tmp_path):
    other = shutil.copytree(ALL_KINDS, tmp_path / "cluster", copy_function=shutil.copy)
    before = files_in(other)
    listed = cli("merge", other, "--dry-run", "--format", "json").rows
    assert (bool(listed), workspace.exists()) == (True, False)
    assert cli("merge", other, "--format", "json").rows == listed
    merged = files_in(workspace)
    assert "has nothing that this workspace lacks" in cli("merge", other).out
    assert {f: v for f, v in files_in(workspace).items() if f.suffix != ".lock"} == {
        f: v for f, v in merged.items() if f.suffix != ".lock"
    }
    assert files_in(other) == before
    assert everything() == everything(other)


def test_games_that_both_have_count_once(cli, other):
    parlour.simulate("the_game", strategy="simple", players=2, games=333)
    assert [row["new_games"] for row in cli("merge", other, other, "--format", "json").rows] == [
        567,
        900,
    ]
    assert results() == results(other)


def test_the_standings_on_more_deals_are_kept_though_they_are_the_earlier(cli, tmp_path):
    parlour.tournament("shut_the_box", "random", "greedy", games=500, workspace=tmp_path / "b")
    parlour.tournament("shut_the_box", "random", "greedy", games=50)
    cli("merge", tmp_path / "b")
    assert rows("SELECT deals FROM standings") == [(500,), (500,)]
    assert rows("FROM head_to_head ORDER BY ALL") == rows(
        "FROM head_to_head ORDER BY ALL", tmp_path / "b"
    )
    assert "has nothing" in cli("merge", tmp_path / "b").out


@pytest.mark.parametrize("written", range(4))
def test_a_merge_that_is_cut_off_leaves_no_loss_and_goes_on(cli, other, monkeypatch, written):
    write, turns = parquet.write_file, iter(range(written))

    def write_until_cut_off(*arguments):
        if next(turns, None) is None:
            raise KeyboardInterrupt
        write(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(parquet, "write_file", write_until_cut_off)
        assert cli("merge", other).status != 0
    assert "Warning" not in cli("summary").err
    assert cli("merge", other).status == 0
    assert (results(), value("SELECT count(*) FROM runs")) == (results(other), 1)


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda b: os.truncate(result_files(b, "games/*")[0], 99), "data/games/the_game/"),
        (lambda b: [file.unlink() for file in result_files(b, "histograms")], "data/histograms/"),
        (lambda b: (b / "format.json").write_text('{"format": 2}'), "has format 2"),
        (lambda b: (b / "format.json").unlink(), "not a Parlour workspace"),
    ],
)
def test_a_damaged_or_newer_workspace_is_refused_before_any_is_merged(
    cli, other, workspace, tmp_path, spoil, named
):
    good = shutil.copytree(other, tmp_path / "good")
    spoil(other)
    before, result = files_in(other), cli("merge", good, other)
    assert (result.status, str(other) in result.err, named in result.err) == (2, True, True)
    assert (workspace.exists(), files_in(other)) == (False, before)


def test_a_workspace_is_not_merged_into_itself(cli, other):
    assert "itself" in cli("merge", other, "--workspace", other).err
