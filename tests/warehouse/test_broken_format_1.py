"""A workspace that the first release broke: by merging in Berlin, and by a sweep `caf\\xe9.toml`.

Never write `format-1-broken/` anew.
"""

import shutil
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from stored import last_run, result_files, rows, value

import parlour


@pytest.fixture(autouse=True)
def _broken_workspace(workspace):
    shutil.copytree(Path(__file__).with_name("format-1-broken"), workspace)


def test_it_opens_whole_and_is_topped_up(cli, workspace):
    for kind, column in [("plugins", "used_at"), ("solve_targets", "asked_at")]:
        zones = {pq.read_schema(f).field(column).type.tz for f in result_files(workspace, kind)}
        assert zones == {"Europe/Berlin", "UTC"}
    status = cli("status")
    assert (status.status, status.err) == (0, "")
    assert r"caf\xe9" in status.out
    assert value("SELECT count(*) FROM runs") == len(list(workspace.glob("runs/*"))) == 20
    assert rows("SELECT games FROM shut_the_box_summary") == [(900,)]
    assert rows("SELECT iterations FROM solve_summary") == [(90,)]

    Path("sb.py").write_text(value("SELECT source FROM plugins"))
    assert cli("simulate", "shut_the_box", "strategy=sb.py:mine", "games=1000").status == 0
    assert last_run("games_played") == 100
    assert not (workspace / "set-aside").exists()


@pytest.mark.parametrize("written", [0.3, np.linspace(0, 0.4, 5)[3]])
def test_a_configuration_that_was_stored_with_noise_is_found(written):
    strategy = {"name": "personality", "aggressiveness": written}
    keys = {"players": 2, "dice": 1, "games": 60}
    [label] = parlour.simulate("liars_dice", strategy=strategy, **keys).label
    assert "0.30000000000000004" in label
    assert last_run("games_played") == 10
    [row] = parlour.compare("liars_dice", strategy, "odds", **keys).itertuples()
    assert (row.a, row.pairs) == (label, 60)
