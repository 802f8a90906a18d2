"""A plug-in's data files travel with it, and count in its identity."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv
from stored import rows, value

import parlour
from parlour.base.user_cache import cache_folder
from parlour.tasks.players.guarded_process import dismiss_guards
from parlour.tasks.plugins.sources import Plugin

pytestmark = pytest.mark.usefixtures("workspace")

SOURCE = """\
import os
from pathlib import Path
import numpy as np
from parlour.games.shut_the_box import Policy, count

VALUES = np.load({path})
mine = Policy(lambda choice: VALUES[count(choice.shut)])
"""
BESIDE = 'Path(__file__).with_name("values.npy")'
SHORTEST, LONGEST = 11.8006102918, 24.1683543577


def write(path=BESIDE, sign=-1, source=SOURCE):
    Path("bots").mkdir(exist_ok=True)
    Path("bots/mine.py").write_text(source.format(path=path))
    np.save("bots/values.npy", sign * np.arange(10.0))


def exact_score(games=200):
    return parlour.simulate(
        "shut_the_box", strategy="bots/mine.py:mine", games=games
    ).exact_mean_score[0]


def test_a_changed_table_at_an_absolute_path_is_another_strategy(cli):
    path = repr(str(Path("bots/values.npy").absolute()))
    write(path)
    assert exact_score() == pytest.approx(SHORTEST)
    old = value("SELECT config_id FROM configs")
    write(path, sign=1)
    assert value("SELECT is_current FROM configs") is False
    assert exact_score(400) == pytest.approx(LONGEST)
    assert rows("SELECT games, is_current FROM configs ORDER BY 1") == [(200, False), (400, True)]

    for (sha256,) in rows("SELECT sha256 FROM plugin_files"):
        shutil.rmtree(cache_folder() / "plugin-data" / sha256)
    shutil.rmtree("bots")
    assert "Matches the stored result" in cli("replay", old, 3, "--trust").out
    assert cli("prune", old, "-y").status == 0
    assert len(list(Path("results/data/plugin_data").iterdir())) == 1


@pytest.mark.parametrize(
    "path",
    [BESIDE, '"bots/values.npy"', 'os.path.join(os.path.dirname(__file__), "val" + "ues.npy")'],
)
def test_a_plug_in_is_run_from_its_copies(path):
    write(path)
    plugin = Plugin.read(Path("bots/mine.py"))
    assert [each.file for each in plugin.data] == ["values.npy"]
    shutil.rmtree("bots")
    assert list(plugin.strategies()) == ["mine"]


def test_a_file_that_is_named_but_read_only_in_play_is_data_and_a_log_is_not():
    source = SOURCE.replace("VALUES = np.load({path})", 'open("bots/log.txt", "a").close()')
    write(source=source.replace("VALUES", "np.load({path})"))
    assert [each.file for each in Plugin.read(Path("bots/mine.py")).data] == ["values.npy"]


def test_a_path_that_is_worked_out_cannot_bring_in_another_table():
    write('os.path.join(os.getcwd(), "bots", "values" + ".npy")')
    plugin = Plugin.read(Path("bots/mine.py"))
    np.save("bots/values.npy", np.ones(10))
    with pytest.raises(parlour.BadInput, match="not as it was when this version was stored"):
        plugin.strategies()


def test_more_than_100_mb_is_refused(cli, workspace):
    write(source=SOURCE + 'Path(__file__).with_name("large.bin")\n')
    with Path("bots/large.bin").open("wb") as large:
        large.truncate(101 * 2**20)
    result = cli("simulate", "shut_the_box", "strategy=bots/mine.py:mine")
    assert (result.status, workspace.exists()) == (2, False)
    assert "may hold 100 MB" in result.err


def test_a_figure_far_from_its_exact_one_gets_a_warning(cli, monkeypatch):
    write(source=SOURCE.replace("np.load({path})", 'int(os.environ["SIGN"]) * np.arange(10.0)'))
    for sign, games in ((-1, 1000), (1, 5000)):
        monkeypatch.setenv("SIGN", str(sign))
        dismiss_guards()
        result = cli("simulate", "shut_the_box", "strategy=bots/mine.py:mine", f"games={games}")
        assert ("far from its exact 11.801" in result.err) == (sign == 1)
    assert "far from its exact" in cli("summary").err


@pytest.mark.slow
def test_a_large_table_reaches_workers_that_share_no_disk(processes, prefect, tmp_path):
    from distributed import LocalCluster

    write()
    np.save("bots/values.npy", -np.arange(12_000_000.0))
    Path("s.toml").write_text(
        '[[simulate]]\ngame = "shut_the_box"\nstrategy = "bots/mine.py:mine"\ngames = 300_000\n'
    )
    elsewhere = {"PARLOUR_CACHE": str(tmp_path / "workers-cache")}
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, env=elsewhere, **loopback) as cluster:
        run = processes.parlour("run", "s.toml", "--scheduler", cluster.scheduler_address)
        run.ends_with(0)
    assert "Warning" not in run.output
    assert value("SELECT exact_mean_score FROM shut_the_box_summary") == pytest.approx(SHORTEST)
    assert len(list(tmp_path.glob("workers-cache/plugin-data/*/content"))) == 1


def write_table(file, sign):
    values = (sign * np.arange(10.0)).tolist()
    Path(file).unlink(missing_ok=True)
    if file.endswith(".csv"):
        csv.write_csv(pa.table({"v": values}), file)
    elif file.endswith(".arrow"):
        with pa.ipc.new_file(file, pa.schema({"v": pa.float64()})) as writer:
            writer.write(pa.table({"v": values}))
    else:
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("CREATE TABLE t (v)")
            database.executemany("INSERT INTO t VALUES (?)", zip(values))


@pytest.mark.parametrize(
    ("file", "reading"),
    [
        ("t.store", 'query(sqlite3.connect("bots/t.store"))'),
        ("t.store", 'query(sqlite3.connect(f"file:{HERE}/t.store?mode=ro", uri=True))'),
        ("t.arrow", 'pa.ipc.open_file(pa.memory_map("bots/t.arrow")).read_all()["v"]'),
        ("t.csv", 'csv.read_csv("bots/t.csv")["v"]'),
        ("t2.csv", 'csv.read_csv(data_file(f"t{1 + 1}.csv"))["v"]'),
        ("all/t.csv", 'csv.read_csv(f"{data_file(\'all\')}/t.csv")["v"]'),
    ],
)
def test_a_file_that_c_code_reads_travels_and_counts_as_an_edit(file, reading):
    top = """\
import sqlite3
import pyarrow as pa
from pyarrow import csv
from parlour.games import data_file
HERE = __file__.rpartition("/")[0]
def query(database): return [v for (v,) in database.execute("SELECT v FROM t")]
"""
    write(reading, source=top + SOURCE.replace("np.load(", "np.array("))
    Path("bots/all").mkdir()
    versions = []
    for sign in (-1, 1):
        write_table(f"bots/{file}", sign)
        versions.append(Plugin.read(Path("bots/mine.py")))
    assert [each.file for each in versions[0].data] == [file]
    shutil.rmtree("bots")
    for sign, plugin in zip((-1, 1), versions, strict=True):
        plugin.strategies()
        assert sys.modules[f"{plugin.package}.mine"].VALUES[9] == sign * 9


def test_a_database_that_the_plug_in_writes_is_no_data_and_an_unsettled_one_is_refused():
    opening = 'import sqlite3\nsqlite3.connect("bots/t.store").execute("{}").fetchall()\n'
    write(source=SOURCE + opening.format("CREATE TABLE t (v)"))
    assert [each.file for each in Plugin.read(Path("bots/mine.py")).data] == ["values.npy"]

    write(source=SOURCE + opening.format("SELECT v FROM t"))
    with closing(sqlite3.connect("bots/t.store", isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; INSERT INTO t VALUES (1)")
        with pytest.raises(parlour.BadInput, match=r"changes that are still in t\.store-wal"):
            Plugin.read(Path("bots/mine.py"))


def test_a_large_array_is_compiled_in_quietly_and_once(capfd, monkeypatch, request, tmp_path):
    write()
    monkeypatch.setenv("PARLOUR_CACHE", str(tmp_path / "cache"))
    cache_folder.cache_clear()
    request.addfinalizer(cache_folder.cache_clear)
    saved = []
    for sign, games, score in ((-1, 10, SHORTEST), (-1, 20, SHORTEST), (1, 10, LONGEST)):
        np.save("bots/values.npy", sign * np.arange(200_000.0))
        dismiss_guards()
        assert exact_score(games) == pytest.approx(score)
        files = tmp_path.glob("cache/kernels/*/answer-*.z")
        saved.append({(file, file.stat().st_mtime_ns) for file in files})
    dismiss_guards()
    assert "Warning" not in capfd.readouterr().err
    assert saved[0] == saved[1] < saved[2]
