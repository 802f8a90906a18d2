import shutil
import sys

import duckdb
import pytest
from stored import last_run, result_files, results, rows, value

import parlour

pytestmark = pytest.mark.usefixtures("workspace")


def play(games=5000, **keys):
    return parlour.simulate("the_game", strategy="simple", players=[2, 3], games=games, **keys)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    place = tmp_path_factory.mktemp("unbroken")
    play(workspace=place)
    return results(place)


def test_a_top_up_plays_only_the_rest_and_gives_the_same_rows(unbroken):
    play(1000)
    play()
    assert results() == unbroken
    assert last_run("games_played") == 8000
    added = "SELECT games_before, games_after FROM run_configs"
    assert rows(added) == [(0, 1000)] * 2 + [(1000, 5000)] * 2


def test_a_rerun_plays_nothing_and_a_smaller_budget_gives_what_is_stored(capsys):
    first = play()
    assert play().equals(first)
    assert play(10).equals(first)
    assert "More is stored than was asked for" in capsys.readouterr().err
    assert rows("SELECT games_played FROM runs") == [(10_000,), (0,), (0,)]


def test_adding_a_strategy_plays_only_that_one():
    play()
    parlour.simulate("the_game", strategy=["simple", "best"], players=[2, 3], games=5000)
    assert last_run("games_played") == 10_000


def test_raising_keep_games_fills_them_in(unbroken):
    play(keep_games=100)
    assert rows("SELECT count(*), max(game_index) FROM the_game_games") == [(200, 99)]
    assert results()[0] == unbroken[0]
    play()
    assert results() == unbroken


@pytest.mark.slow
def test_precision_ends_in_the_same_place_after_a_break(tmp_path):
    play(3000)
    resumed, whole = (
        play(10**6, precision=0.2),
        play(10**6, precision=0.2, workspace=tmp_path / "w"),
    )
    assert resumed.equals(whole)
    assert (whole.mean_cards_left_ci_high - whole.mean_cards_left).between(0.17, 0.2).all()
    play(10**6, precision=0.2)
    assert last_run("games_played") == 0


@pytest.mark.slow
def test_small_files_are_merged(workspace, unbroken):
    for games in range(250, 5001, 250):
        play(games)
    assert results() == unbroken
    for kind in ["histograms", "games/the_game", "run_configs"]:
        assert 0 < len(result_files(workspace, kind)) < 8


def test_results_copied_in_from_elsewhere_count_once(workspace, tmp_path, unbroken):
    play(3000)
    play(1234, workspace=tmp_path / "other")
    play(workspace=tmp_path / "other")
    shutil.copytree(tmp_path / "other" / "data", workspace / "data", dirs_exist_ok=True)
    assert results() == unbroken


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["histograms", "games/the_game", "configs"])
def test_a_truncated_file_is_named_set_aside_and_played_again(cli, workspace, unbroken, kind):
    play()
    file = result_files(workspace, kind)[0]
    file.write_bytes(file.read_bytes()[:-100])
    result = cli("sql", "SELECT count(*) FROM the_game_games")
    assert (result.status, file.name in result.err) == (0, True)
    assert [aside.name.endswith(file.name) for aside in workspace.glob("set-aside/*")] == [True]
    play()
    assert results() == unbroken


@pytest.mark.parametrize("kind", ["histograms", "games/the_game"])
def test_a_spoiled_file_is_caught_by_its_checksum(workspace, unbroken, kind):
    play()
    [file, *_] = result_files(workspace, kind)
    data = bytearray(file.read_bytes())
    spot = slice(40, 400) if kind == "histograms" else slice(len(data) // 3, len(data) // 3 + 64)
    data[spot] = bytes(byte ^ 1 for byte in data[spot])
    file.write_bytes(data)
    play()
    assert results() == unbroken
    assert not file.exists()


KILLED_AT = """
import os, pathlib, signal, sys, parlour

method, place = sys.argv[1:]
original = getattr(pathlib.Path, method)

def deadly(path, *arguments, **options):
    if place in str([path, *arguments]):
        os.kill(os.getpid(), signal.SIGKILL)
    return original(path, *arguments, **options)

setattr(pathlib.Path, method, deadly)
for games in range(300, 5000, 300):
    parlour.simulate("the_game", strategy="simple", players=[2, 3], games=games)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "place"),
    [
        pytest.param("replace", "histograms", id="in a write"),
        pytest.param("replace", "warehouse.duckdb", id="in publishing"),
        pytest.param("unlink", "histograms", id="in a merge of histograms"),
        pytest.param("unlink", "games/the_game", id="in a merge of games"),
    ],
)
def test_being_killed_midway_loses_and_doubles_nothing(processes, unbroken, method, place):
    assert processes.start(sys.executable, "-c", KILLED_AT, method, place).wait(120) == -9
    assert (
        value("SELECT count(*) - count(DISTINCT (config_id, game_index)) FROM the_game_games") == 0
    )
    assert value("SELECT count(*) FROM runs WHERE status = 'running'") == 0
    play()
    assert results() == unbroken


@pytest.mark.parametrize("damage", ["deleted", "garbage", "truncated", "written to"])
def test_the_snapshot_is_rebuilt(workspace, unbroken, damage):
    play()
    snapshot = workspace / "warehouse.duckdb"
    assert snapshot.stat().st_mode & 0o777 == 0o444
    data = snapshot.read_bytes()
    snapshot.unlink()
    if damage != "deleted":
        snapshot.write_bytes(
            {"garbage": b"no", "truncated": data[: len(data) // 2]}.get(damage, data)
        )
    if damage == "written to":
        (workspace / "warehouse.duckdb.wal").write_bytes(b"stray")
    assert results() == unbroken
    with duckdb.connect(snapshot, read_only=True) as connection:
        assert connection.sql("SELECT count(*) FROM the_game_games").fetchall() == [(10_000,)]


def test_a_copy_of_the_snapshot_answers_for_summaries(workspace, tmp_path):
    play()
    shutil.copy(workspace / "warehouse.duckdb", tmp_path / "copy.duckdb")
    shutil.rmtree(workspace)
    with duckdb.connect(tmp_path / "copy.duckdb", read_only=True) as connection:
        for view in ["runs", "configs", "run_configs", "histograms", "the_game_summary"]:
            assert connection.sql(f"FROM {view}").fetchall()


def test_a_workspace_can_be_moved_to_an_awkward_path(workspace, tmp_path, unbroken):
    play()
    moved = workspace.rename(tmp_path / "it's a=b [1] *?")
    published = (moved / "warehouse.duckdb").stat().st_ino
    assert results(moved) == unbroken
    assert (moved / "warehouse.duckdb").stat().st_ino == published
    play(6000, workspace=moved)
    assert value("SELECT count(*) FROM the_game_games", moved) == 12_000


@pytest.mark.parametrize("command", [["status"], ["sql", "FROM runs"], ["simulate", "the_game"]])
def test_a_newer_format_is_refused_untouched(cli, workspace, command):
    workspace.mkdir()
    (workspace / "format.json").write_text('{"format": 2}')
    result = cli(*command)
    assert (result.status, "has format 2" in result.err) == (2, True)
    assert [file.name for file in workspace.iterdir()] == ["format.json"]


def test_someone_elses_folder_is_left_alone(cli, workspace):
    log = workspace / "runs" / "log.json"
    log.parent.mkdir(parents=True)
    log.write_text("{}\n{}\n")
    assert cli("status").status == cli("sql", "FROM runs").status == 0
    assert "not a Parlour workspace" in cli("simulate", "the_game").err
    assert sorted(workspace.rglob("*")) == [log.parent, log]
