"""A damaged or missing file is named and made good, and a stray is passed over."""

import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from stored import result_files, results, rows, value

import parlour
from parlour.warehouse.files.parquet import check_file, read_file, write_file

FORMAT_1 = Path(__file__).with_name("format-1")


def play(workspace=None):
    parlour.simulate("the_game", strategy="simple", players=2, games=2000, workspace=workspace)


def solve(workspace=None):
    parlour.solve("kuhn_poker", iterations=20, workspace=workspace)


def play_the_box(workspace=None):
    parlour.simulate("shut_the_box", games=10, workspace=workspace)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    place = tmp_path_factory.mktemp("sound")
    for store in (play, solve, play_the_box):
        store(place)
    return place


@pytest.fixture
def stored(sound, workspace):
    return shutil.copytree(sound, workspace)


def change(file, old, new):
    """Changes a file as a failing disk would, leaving its time alone."""
    data, status = file.read_bytes(), file.stat()
    start = data.index(old, len(data) - 8 - int.from_bytes(data[-8:-4], "little"))
    file.write_bytes(data[:start] + new + data[start + len(old) :])
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("configs", b"label", b"labem"),
        ("histograms", b"first_game", b"first_gamf"),
        ("games/the_game", b"[[0, 2000]]", b"[[0, 1000]]"),
    ],
)
def test_a_changed_footer_is_named_set_aside_and_played_again(cli, stored, sound, kind, old, new):
    file = result_files(stored, kind)[0]
    change(file, old, new)
    result = cli("summary")
    assert (result.status, f"{file.name} is damaged" in result.err) == (0, True)
    play()
    assert results() == results(sound)
    assert cli("summary").err == ""


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("configs", b"label", b"labem"),
        ("games/liars_dice", b"rounds", b"roundt"),
        ("games/liars_dice", b"[[0, 100]]", b"[[0, 101]]"),
        ("games/liars_dice", b'": [[0', b"0:[[0 "),
        ("solutions/*", b"nash_conv", b"nash_conw"),
    ],
)
def test_so_is_that_of_a_file_from_before_checksums(cli, workspace, kind, old, new):
    shutil.copytree(FORMAT_1, workspace)
    change(result_files(workspace, kind)[0], old, new)
    result = cli("summary")
    assert (result.status, "is damaged" in result.err) == (0, True)
    assert len(list(workspace.glob("set-aside/*"))) == 1


def test_no_changed_byte_goes_unnoticed_unless_it_changes_nothing(tmp_path):
    file, table = tmp_path / "file", pa.table({"config_id": ["a", "b"], "value": [1, 2]})
    write_file(table, file)
    whole, unnoticed = file.read_bytes(), []
    for place in range(len(whole)):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            check_file(file, table.column_names)
        except (ValueError, OSError):
            continue
        assert read_file(file, table.column_names) == table
        unnoticed.append(whole[place])
    assert bytes(unnoticed) == b"parlour1"


@pytest.mark.parametrize(
    ("folder", "repair", "named"),
    [
        ("configs", play, "its rules and name"),
        ("histograms", play, "the_game simple players=2, which has 0 of its 2,000 games"),
        pytest.param("exact", play_the_box, "shut_the_box greedy", marks=pytest.mark.slow),
        pytest.param(
            "solutions",
            solve,
            "kuhn_poker players=2, which has 0 of its 20 iterations",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_deleted_file_is_warned_of_until_it_is_repaired(cli, stored, folder, repair, named):
    whole = cli("summary").out
    first = min((stored / "data" / folder).iterdir())
    shutil.rmtree(first) if first.is_dir() else first.unlink()
    for command in [["summary"], ["sql", "FROM configs"]]:
        said = cli(*command).err
        assert f"missing from data/{folder}/" in said
        assert named in said
        assert "run the same sweep or command again" in said
    repair()
    after = cli("summary")
    assert (after.out, after.err) == (whole, "")


def test_what_is_lost_can_be_given_up(cli, stored):
    result_files(stored, "configs")[0].unlink()
    assert "Removed 1 configuration" in cli("prune", "--lost", "--yes").out
    assert cli("summary").err == ""
    assert rows("SELECT game FROM configs ORDER BY 1") == [("kuhn_poker",), ("shut_the_box",)]
    assert result_files(stored, "games/the_game") == []


def test_a_deleted_plug_in_is_warned_of(cli, workspace):
    shutil.copytree(FORMAT_1, workspace)
    shutil.rmtree(workspace / "data" / "plugins")
    assert "missing from data/plugins/" in cli("summary").err


def test_strays_are_passed_over_and_left_alone(cli, stored):
    whole = cli("summary").out, results(), rows("FROM runs"), rows("FROM policies")
    for file in [*stored.glob("data/**/*.parquet"), *stored.glob("runs/*.json")]:
        shutil.copy(file, file.with_stem(f"{file.stem} (conflicted copy)"))
        file.with_name(f"._{file.name}").write_bytes(b"\0\5\x16\7")
    for folder in [*stored.glob("data/solutions/*"), stored / "data" / "games" / "the_game"]:
        shutil.copytree(folder, f"{folder} (conflicted copy)")
    before = set(stored.rglob("*.*"))
    summary = cli("summary")
    assert (summary.out, results(), rows("FROM runs"), rows("FROM policies")) == whole
    assert summary.err == ""
    assert set(stored.rglob("*.*")) == before


@pytest.mark.parametrize(
    "damage",
    [
        {"games_per_second": None},
        {"games_per_second": float("nan")},
        {"games_played": 2**70},
        {"started_at": "yesterday"},
        {"started_at": "2026-01-01T00:00:00"},
        {"status": ["completed"]},
        {"sweep": 7},
        {"run_id": "0123456789ab"},
    ],
    ids=str,
)
def test_a_damaged_run_record_is_set_aside(cli, stored, damage):
    file = next(stored.glob("runs/*.json"))
    file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    result = cli("status")
    assert (result.status, f"{file.name} is damaged" in result.err) == (0, True)
    assert value("SELECT count(*) FROM runs") == 2
