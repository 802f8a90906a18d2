"""A plug-in may read no file whose change would leave its identity as it is."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from stored import rows, value

import parlour
from parlour.base.user_cache import cache_folder
from parlour.tasks.players import vetting
from parlour.tasks.plugins.sources import Plugin

pytestmark = pytest.mark.usefixtures("workspace")

SOURCE = """\
import contextlib, importlib, os, runpy, sqlite3, subprocess, sys, tempfile
from pathlib import Path
import numpy as np
from parlour.games import Mix, data_file
HOME = {home!r}
{top}

def chances(infoset, moves):
    {deed}
    return {{moves[0]: 1}}

mine = Mix(chances)
"""


def write(deed="pass", top=""):
    Path("mine.py").write_text(SOURCE.format(home=f"{Path.cwd()}/", top=top, deed=deed))


@pytest.fixture(autouse=True)
def _files(workspace):
    Path("t.txt").write_text("1")
    Path("helper.py").write_text("N = 1")
    Path("program").write_text("#!/bin/sh\necho 1\n")
    Path("program").chmod(0o755)
    np.save("t.npy", np.ones(1))
    with closing(sqlite3.connect("t.db")) as database:
        database.execute("CREATE TABLE t (v)")


def simulate(cli, games=10):
    result = cli("simulate", "kuhn_poker", "strategy=mine.py:mine", f"games={games}")
    return result.status, " ".join(result.err.split())


@pytest.mark.parametrize(
    "deed",
    [
        'open(HOME + "t.txt").read()',
        'with contextlib.suppress(BaseException): Path(HOME, "not-yet.txt").read_text()',
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in (
                'open(HOME + "t.txt", "r+").read()',
                'Path(__file__).with_name("t." + "txt").read_text()',
                'np.load(HOME + "t.np" + "y")',
                'sqlite3.connect(HOME + "t.d" + "b")',
                'subprocess.run([HOME + "program"])',
                'sys.path.append(HOME); importlib.import_module("helper")',
                'runpy.run_path(HOME + "helper.py")',
            )
        ),
    ],
)
def test_a_reading_in_play_is_refused_before_anything_is_stored(cli, workspace, deed):
    write(deed)
    status, said = simulate(cli)
    assert (status, workspace.exists()) == (2, False)
    assert "mine.py, line 9" in said
    assert "data_file" in said


@pytest.mark.slow
def test_a_module_that_is_neither_beside_it_nor_installed_is_refused(cli):
    Path("lib").mkdir()
    Path("lib/far_helper.py").write_text("")
    write(top='sys.path.append(HOME + "lib"); import far_helper')
    status, said = simulate(cli)
    assert (status, "far_helper.py, which is neither part of the plug-in" in said) == (2, True)


@pytest.mark.parametrize(
    ("deed", "top"),
    [
        ('open(HOME + "t.txt").read()', 'data_file("t.txt")'),
        ("TABLE.read_text()", 'TABLE = data_file("t." + "txt")'),
        ("import helper", ""),
        ('print(infoset, file=open(HOME + "log.txt", "a"))', ""),
        ('open(HOME + "own.txt", "w").close(); open(HOME + "own.txt").close()', ""),
        ('tempfile.NamedTemporaryFile().close(); sqlite3.connect(":memory:")', ""),
        ('import colorsys, scipy.special; subprocess.run(["/bin/sh", "-c", ":"])', ""),
        ("import inspect; inspect.getsource(Mix); open(np.__file__).close()", ""),
    ],
)
def test_its_own_files_and_those_of_libraries_are_allowed(cli, deed, top):
    write(deed, top)
    assert simulate(cli)[0] == 0


@pytest.mark.slow
def test_a_reading_that_the_first_games_miss_fails_the_configuration(cli, monkeypatch):
    monkeypatch.setattr(vetting, "known_to_depart", lambda _: False)
    write('with contextlib.suppress(Exception): open(HOME + "t.txt").read()')
    for _ in range(2):
        status, said = simulate(cli)
        assert (status, "data_file" in said) == (1, True)
    assert rows("SELECT games FROM configs") == [(0,)]


def test_a_file_that_is_opened_for_writing_but_only_read_is_data():
    write(top='TABLE = np.memmap(HOME + "t.txt")')
    assert [each.file for each in Plugin.read(Path("mine.py")).data] == ["t.txt"]


def test_a_program_among_its_data_runs_from_any_copy(cli, tmp_path):
    Path("program").write_text(f"#!/bin/sh\necho 1 # {tmp_path}\n")
    write(top='assert subprocess.check_output([data_file("program")]) == b"1\\n"')
    parlour.simulate("kuhn_poker", strategy="mine.py:mine", games=10, workspace="other")
    assert cli("merge", "other").status == 0

    Path("program").unlink()
    plugin_id, sha256 = rows("SELECT plugin_id, sha256 FROM plugin_files")[0]
    copy = cache_folder() / "plugin-data" / sha256 / "content"
    for spoil in (lambda: shutil.rmtree(copy.parent), lambda: copy.chmod(0o600)):
        spoil()
        for name in [name for name in sys.modules if plugin_id in name]:
            del sys.modules[name]
        replayed = cli("replay", value("SELECT config_id FROM configs"), 3, "--trust")
        assert "Matches the stored result" in replayed.out
