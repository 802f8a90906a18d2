"""After each fault, a rerun must end with the rows of an unbroken run."""

import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from distributed import Client
from prefect_api import ask
from processes import free_port, wait_for
from stored import last_run, result_files, results, rows, value, write_sweep

import parlour

slow = pytest.mark.slow
KEYS = {"strategy": "best_signals", "players": [3, 4], "games": 250_000}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    place = tmp_path_factory.mktemp("unbroken")
    parlour.simulate("the_game", **KEYS, workspace=place)
    return results(place)


@pytest.fixture
def sweep(workspace):
    return write_sweep("\n".join(f"{key} = {value!r}" for key, value in KEYS.items()))


@pytest.fixture
def rerun_is_whole(unbroken):
    def check():
        parlour.simulate("the_game", **KEYS)
        return results() == unbroken

    return check


def under_way(run, workspace):
    wait_for(lambda: result_files(workspace, "histograms") or run.poll() is not None)
    assert run.family(), run.output
    return run


@pytest.mark.parametrize("order", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=slow)])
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
def test_workers_join_and_leave_and_nothing_stays(processes, prefect, workspace, sweep, unbroken):
    _, address = processes.scheduler()
    first = processes.worker(address, "first")
    run = processes.parlour("run", sweep, env={"DASK_SCHEDULER_ADDRESS": address})
    wait_for(lambda: result_files(workspace, "histograms"))
    first.kill()
    processes.worker(address, "second")
    run.ends_with(0)
    assert results() == unbroken

    with Client(address, set_as_default=False) as client:
        wait_for(
            lambda: not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)),
            10,
        )

    # The same workers play an edited plug-in, which they cannot read from any disk.
    for reach in (0, 9):
        Path("mine.py").write_text(
            "from parlour.games.the_game import *\n"
            f"def eager(view): return play_close_card(view, {reach})\n"
            "mine = Ruleset(moves=[play_trick, eager, stop_if_allowed, play_smallest_gap])\n"
        )
        both = f'strategy = ["mine.py:mine", "simple(reach={reach})"]\ngames = 500'
        processes.parlour("run", write_sweep(both), "--scheduler", address).ends_with(0)
    means = "SELECT count(*) FROM the_game_summary WHERE games = 500 GROUP BY mean_cards_left"
    assert rows(means) == [(2,), (2,)]


@slow
def test_workers_with_other_code_are_refused_by_name(processes, prefect, sweep, tmp_path, unbroken):
    root, other = Path(__file__).parents[2], tmp_path / "other" / "parlour"
    shutil.copytree(root / "parlour", other)
    for folder in ("games", "tasks"):
        shutil.copytree(root / folder, other / folder)
    with (other / "games" / "streams" / "draws.py").open("a") as file:
        file.write("_STEP = 1\n")
    _, address = processes.scheduler()
    processes.worker(address, "stale", env={"PYTHONPATH": str(other.parent)})

    alone = processes.parlour("run", sweep, "--scheduler", address)
    alone.ends_with(1)
    assert "every worker has other code than this Parlour: stale" in alone.output
    assert value("SELECT sum(games) FROM configs") == 0

    processes.worker(address, "sound")
    mixed = processes.parlour("run", sweep, "--scheduler", address)
    mixed.ends_with(0)
    assert "The worker stale" in mixed.output
    assert results() == unbroken


@slow
def test_a_cluster_behind_tls(processes, prefect, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run(["openssl", *request, "-keyout", key, "-out", certificate], check=True)
    files = ["--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", key]
    _, address = processes.scheduler("--protocol", "tls", *files)
    processes.worker(f"tls://{address}", "only", *files)
    settings = {"CA_FILE": certificate, "CLIENT__CERT": certificate, "CLIENT__KEY": key}
    env = {f"DASK_DISTRIBUTED__COMM__TLS__{name}": str(file) for name, file in settings.items()}
    sweep = write_sweep("games = 100")
    processes.parlour("run", sweep, "--scheduler", f"tls://{address}", env=env).ends_with(0)
    assert value("SELECT games FROM configs") == 100


@slow
def test_a_scheduler_that_cannot_be_reached(processes, prefect, sweep):
    run = processes.parlour("run", sweep, "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    run.ends_with(1, seconds=60)
    assert "cannot reach the Dask scheduler" in run.output
    assert last_run("status") == "failed"


@slow
@pytest.mark.parametrize(("victim", "message"), [(0, "was lost"), (1, "no workers for 60 s")])
def test_losing_the_cluster(processes, prefect, workspace, sweep, rerun_is_whole, victim, message):
    scheduler, address = processes.scheduler()
    cluster = [scheduler, processes.worker(address, "only")]
    run = processes.parlour("run", sweep, "--scheduler", address)
    wait_for(lambda: result_files(workspace, "histograms"))
    cluster[victim].kill()
    run.ends_with(1, seconds=100)
    assert message in run.output
    assert rerun_is_whole()


@slow
def test_losing_the_prefect_server(processes, workspace):
    run = processes.parlour("run", write_sweep('games = "unlimited"'), "--stop-after", "40s")
    run.says("Dask dashboard")
    url = re.search(r"Prefect UI: (\S+)", run.output)[1]
    wait_for(lambda: ask(f"{url}/api", "task_runs/count"))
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


def test_files_that_cannot_grow(processes, rerun_is_whole):
    parlour.simulate("the_game", **{**KEYS, "games": 100})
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
        parlour.simulate("the_game", **{**KEYS, "games": 100})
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
