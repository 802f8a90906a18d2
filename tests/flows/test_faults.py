"""After each fault, a rerun must end with the rows of an unbroken run."""

import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from prefect_api import ask, page_named
from processes import wait_for
from stored import FAULT_KEYS, last_run, result_files, results, rows, value, write_sweep

import parlour

slow = pytest.mark.slow


def under_way(run, workspace):
    wait_for(lambda: result_files(workspace, "histograms") or run.poll() is not None)
    assert run.family(), run.output
    return run


@slow
@pytest.mark.parametrize("order", [signal.SIGINT, signal.SIGTERM])
def test_being_told_to_stop(processes, workspace, sweep, rerun_is_whole, order):
    run = under_way(processes.parlour("run", sweep, "--workers", 1), workspace)
    run.send_signal(order)
    run.ends_with(130, seconds=10)
    assert run.family() == []
    published = (workspace / "warehouse.duckdb").stat().st_ino
    assert last_run("status") == "interrupted"
    assert (workspace / "warehouse.duckdb").stat().st_ino == published
    assert 0 < value("SELECT sum(games) FROM configs") == last_run("games_played") < 500_000
    assert rerun_is_whole()


@slow
def test_being_killed(processes, workspace, sweep, rerun_is_whole):
    run = under_way(processes.parlour("run", sweep, "--workers", 1), workspace)
    run.kill()
    wait_for(lambda: not run.family(), 15, "its processes to end")
    assert last_run("status") == "interrupted"
    stored = value("SELECT sum(games) FROM configs")
    assert rerun_is_whole()
    added = "SELECT sum(games_after - games_before) FROM run_configs JOIN runs USING (run_id)"
    assert rows(f"{added} GROUP BY started_at ORDER BY started_at") == [(stored,), (5e5 - stored,)]


@slow
def test_a_worker_killed(processes, prefect, workspace, sweep, unbroken):
    run = under_way(processes.parlour("run", sweep, "--workers", 1), workspace)
    [worker] = run.member("spawn_main")
    worker.kill()
    run.ends_with(0)
    assert results() == unbroken


@slow
def test_losing_the_prefect_server(processes, workspace):
    run = processes.parlour(
        "run", write_sweep('games = "unlimited"'), "--stop-after", "15s", "--workers", 1
    )
    run.says("Dask dashboard")
    url, password = page_named("Prefect UI", run.output)
    wait_for(lambda: ask(f"{url}/api", "task_runs/count", password))
    [server] = run.member("prefect_server_process")
    server.kill()
    run.ends_with(0, seconds=90)
    assert "was lost" in run.output
    assert last_run("status") == "completed"
    assert value("SELECT games FROM configs") == last_run("games_played") > 0


@slow
def test_one_configuration_keeps_failing(processes, prefect, sweep, unbroken):
    Path("bad.py").write_text(
        "from parlour.games.the_game import *\nmine = Ruleset(moves=[lambda view: play(1, 0)])\n"
    )
    with Path(sweep).open("a") as file:
        file.write('[[simulate]]\ngame = "the_game"\nstrategy = "bad.py:mine"\n')
    run = processes.parlour("run", sweep)
    run.ends_with(1)
    assert "1 configuration failed" in run.output
    assert "in game 0, bad.py:mine" in run.output
    assert results() == unbroken
    status = processes.parlour("status")
    status.ends_with(0)
    assert "in game 0, bad.py:mine" in status.output


@slow
def test_files_that_cannot_grow(processes, rerun_is_whole):
    parlour.simulate("the_game", **{**FAULT_KEYS, "games": 100})
    pairs = ["strategy=best_signals", "players=3,4", "games=250k"]
    run = processes.parlour(
        "simulate", "the_game", *pairs,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )  # fmt: skip
    run.ends_with(1)
    assert "cannot write to" in run.output
    assert last_run("status") == "failed"
    assert value("SELECT min(games) FROM the_game_summary") >= 100
    assert rerun_is_whole()


@slow
def test_a_full_disk(processes, prefect, workspace, sweep, rerun_is_whole):
    workspace.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", workspace]).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        parlour.simulate("the_game", **{**FAULT_KEYS, "games": 100})
        filler = workspace / "filler"
        filler.write_bytes(bytes(shutil.disk_usage(workspace).free - 100_000))
        run = processes.parlour("run", sweep)
        run.ends_with(1)
        assert "No space left on device" in run.output
        assert value("SELECT min(games) FROM the_game_summary") >= 100
        filler.unlink()
        assert rerun_is_whole()
    finally:
        subprocess.run(["umount", "--lazy", workspace], check=True)


@slow
def test_two_overlapping_sweeps_at_once(processes, sweep, unbroken):
    other = write_sweep('strategy = "best_signals"\nplayers = 4\ngames = 177_777', "other.toml")
    for run in [processes.parlour("run", each, "--workers", 1) for each in (sweep, other)]:
        run.ends_with(0)
        assert "Warning" not in run.output
    assert results() == unbroken


@slow
def test_a_search_outlasts_its_prefect_server_and_python_then_exits(processes, workspace):
    script = (
        "from parlour.cli.app import run_command; "
        "run_command('tune the_game simple strategy.reach=0..99 trials=24 games=100k'.split())"
    )
    run = processes.start(sys.executable, "-c", script)
    wait_for(lambda: result_files(workspace, "trials"))
    [server] = run.member("prefect_server_process")
    server.kill()
    run.says("Winner", 240)
    run.ends_with(0, seconds=120)
    assert "was lost" in run.output
    assert value("SELECT count(*) FROM trials") == 24
