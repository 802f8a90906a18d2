"""Solves and trainings that have one configuration, and other bits.

Release b460085 wrote `format-1-two-cpus/`, with `simulate spoof players=3 strategy=solved games=2k`
under two values of `OPENBLAS_CORETYPE`. The two solves for three players took 508 iterations each,
and those for two players took 158 and 157.
"""

import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from stored import rows, value

import parlour
from parlour.results import catalog
from parlour.results.policies import read_weights
from parlour.tasks.learning.progress import CurvePoint, Progress, as_tables
from parlour.tasks.solving.solvers import SOLVERS
from parlour.warehouse import CHECKPOINTS, CONFIGS, SOLUTIONS, TRAININGS, workspace_at
from parlour.warehouse.files import add_rows, latest_bundles, merge_files, read_bundle
from parlour.warehouse.files.bundles import add_bundle, stored_bundles

WRITTEN = Path(__file__).with_name("format-1-two-cpus")
CPUS = ("haswell", "sandybridge")
VIEWS = ("configs", "histograms", "solve_summary", "convergence", "policies", "infosets")


@pytest.fixture(autouse=True)
def _no_report(monkeypatch):
    monkeypatch.setattr("parlour.reports.refresh_report", lambda _: None)


def copy_of(cpu, place):
    return shutil.copytree(WRITTEN / cpu, place, copy_function=shutil.copy)


def latest_tables(place, kind):
    workspace = workspace_at(place)
    latest = latest_bundles(workspace, kind).items()
    return {key: read_bundle(workspace, kind, each, each.tables) for key, each in latest}


@pytest.fixture
def merged(cli, workspace, tmp_path):
    copy_of("haswell", workspace)
    assert cli("merge", copy_of("sandybridge", tmp_path / "other")).status == 0
    return workspace


def test_the_games_of_both_replay_after_a_merge(cli, merged):
    played = rows("SELECT config_id FROM configs WHERE kind = 'simulate'")
    assert len(played) == 2
    for (config_id,) in played:
        replay = cli("replay", config_id, 1999)
        assert (replay.status, replay.err) == (0, "")


def test_prune_offers_the_games_of_neither_until_their_solve_is_taken_further(cli, merged):
    assert "Nothing to remove" in cli("prune").out
    assert value("SELECT bool_and(is_current) FROM configs")
    parlour.solve("spoof", players=2, iterations=300, target=0)
    assert rows("SELECT config_id FROM configs WHERE NOT is_current") == [("95a62f74aac7fdad",)]


def test_prune_spares_an_outdated_solve_for_as_long_as_its_games_stay(cli, merged, monkeypatch):
    monkeypatch.setattr(SOLVERS["logit"], "revision", SOLVERS["logit"].revision + 1)
    catalog.cache_clear()
    try:
        assert value("SELECT count(*) FROM configs WHERE NOT is_current") == 2
        assert "Nothing to remove" in cli("prune", "--yes").out
        monkeypatch.setattr("sys.stdin", io.StringIO("n"))
        assert "played by 0954b1708a90a076, and will not replay" in cli("prune", "0954b").err
        assert cli("prune", "95a62", "36d1a", "--yes").status == 0
        assert "Removed 2 configurations" in cli("prune", "--yes").out
    finally:
        catalog.cache_clear()


def test_a_merge_ends_the_same_in_either_direction_and_doubles_no_rows(cli, tmp_path):
    ends = []
    for own, other in (CPUS, CPUS[::-1]):
        place, other = copy_of(own, tmp_path / own), copy_of(other, tmp_path / f"from-{other}")
        policies = value("SELECT count(*) FROM policies", place)
        cli("merge", other, "--workspace", place)
        assert "has nothing" in cli("merge", other, "--workspace", place).out
        assert value("SELECT count(*) FROM policies", place) == policies
        assert rows(
            "SELECT iterations, round(1e9 * nash_conv) FROM solve_summary ORDER BY 1", place
        ) == [
            (158, 38831),
            (508, 75122),
        ]
        views = [str(rows(f"FROM {view} ORDER BY ALL", place)) for view in VIEWS]
        ends.append([views, latest_tables(place, CHECKPOINTS)])
    assert ends[0] == ends[1]
    assert "has nothing" in cli("merge", tmp_path / CPUS[0], "--workspace", tmp_path / CPUS[1]).out


def test_writers_at_once_leave_one_copy_of_each_solution_that_was_played(merged, tmp_path):
    workspace = workspace_at(merged)
    both = [latest_tables(copy_of(cpu, tmp_path / cpu), SOLUTIONS) for cpu in CPUS]
    shutil.rmtree(merged / "data" / "solutions")

    def store(solutions):
        for config_id, tables in solutions.items():
            iterations = tables["summary"]["iterations"][0].as_py()
            add_bundle(workspace, SOLUTIONS, config_id, iterations, tables)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(store, both * 2))
    merge_files(workspace)
    assert [each.version for each in stored_bundles(workspace, SOLUTIONS)] == [508, 508, 157, 158]
    for (config_id,) in rows("SELECT config_id FROM configs WHERE kind = 'simulate'"):
        assert len(parlour.moves(config_id, games=1))


def test_a_twin_goes_with_the_last_games_that_it_played(cli, merged):
    assert cli("prune", "36d1acb3", "--yes").status == 0
    kept = stored_bundles(workspace_at(merged), SOLUTIONS)
    assert [each.version for each in kept] == [508, 158]
    assert cli("replay", "95a62f74", 0).status == 0


def store_training(place, weight, games=20):
    """Stores made-up weights, and a configuration that plays them. Gives their version."""
    workspace = workspace_at(place)
    workspace.create()
    curve = (CurvePoint(games, 1, 1.0, 1, 50.0, 0.0, 100.0),)
    progress = Progress(games=games, arrays={"average": np.float32([weight])}, curve=curve)
    tables = as_tables(progress, "c0ffee", "odds", 2)
    add_bundle(workspace, TRAININGS, "c0ffee", games, tables)
    version = tables["summary"]["weights"][0].as_py()
    row = dict.fromkeys(CONFIGS.columns) | {"game": "liars_dice", "label": "", "plugin_ids": []}
    trained = {"config_id": "c0ffee", "kind": "train", "params": "{}"}
    seated = {"config_id": f"{weight}", "kind": "simulate", "params": f'{{"weights": "{version}"}}'}
    add_rows(workspace, CONFIGS, [row | trained, row | seated])
    return version


def test_weights_with_other_bits_outlast_a_merge_and_more_training(cli, workspace, tmp_path):
    versions = [store_training(workspace, 1), store_training(tmp_path / "other", 2)]
    assert cli("merge", tmp_path / "other").status == 0
    versions.append(store_training(workspace, 3, games=40))
    merge_files(workspace_at(workspace))
    kept = [read_weights("liars_dice", each, workspace_at(workspace)) for each in versions]
    assert np.frombuffer(b"".join(kept), np.float32).tolist() == [1, 2, 3]
