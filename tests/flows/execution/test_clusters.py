"""Existing clusters, as real processes, whose workers come, go, stall and change."""

import re
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urljoin

import httpx
import pytest
from distributed import Client, LocalCluster
from prefect_api import page_named
from processes import free_port, self_signed, wait_for
from stored import last_run, result_files, results, rows, value, write_sweep

import parlour
from parlour.flows.execution.dispatcher import Dispatcher

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]
ROOT = Path(__file__).parents[3]
ENDLESS = 'strategy = "simple"\ngames = "unlimited"\nkeep_games = 0'


@pytest.fixture
def other_code(tmp_path):
    """The environment of a Parlour that deals other cards."""
    other = tmp_path / "other" / "parlour"
    shutil.copytree(ROOT / "parlour", other)
    for folder in ("games", "tasks"):
        shutil.copytree(ROOT / folder, other / folder)
    with (other / "games" / "streams" / "draws.py").open("a") as file:
        file.write("_STEP = 1\n")
    return {"PYTHONPATH": str(other.parent)}


def test_workers_join_and_leave_and_nothing_stays(processes, workspace, sweep, unbroken):
    _, address = processes.scheduler()
    first = processes.worker(address, "first")
    run = processes.parlour("run", sweep, env={"DASK_SCHEDULER_ADDRESS": address})
    wait_for(lambda: result_files(workspace, "histograms"))
    first.kill()
    processes.worker(address, "second")
    run.ends_with(0)
    assert re.search(r"1 worker left: first .*run 1 worker joined and 1 left", run.output, re.S)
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


def test_workers_with_other_code_are_refused_by_name(processes, sweep, other_code, unbroken):
    _, address = processes.scheduler()
    processes.worker(address, "stale", env=other_code)

    alone = processes.parlour("run", sweep, "--scheduler", address)
    alone.ends_with(1)
    assert "every worker has other code than this Parlour: stale" in alone.output
    assert value("SELECT sum(games) FROM configs") == 0

    processes.worker(address, "sound")
    mixed = processes.parlour("run", sweep, "--scheduler", address)
    mixed.ends_with(0)
    assert "The worker stale" in mixed.output
    assert results() == unbroken


def test_a_cluster_behind_tls(processes, tmp_path):
    key, certificate = self_signed(tmp_path)
    files = ["--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", key]
    _, address = processes.scheduler("--protocol", "tls", *files)
    processes.worker(f"tls://{address}", "only", *files)
    settings = {"CA_FILE": certificate, "CLIENT__CERT": certificate, "CLIENT__KEY": key}
    env = {f"DASK_DISTRIBUTED__COMM__TLS__{name}": str(file) for name, file in settings.items()}
    sweep = write_sweep("games = 100")
    processes.parlour("run", sweep, "--scheduler", f"tls://{address}", env=env).ends_with(0)
    assert value("SELECT games FROM configs") == 100


def test_a_scheduler_that_cannot_be_reached(processes, sweep):
    run = processes.parlour("run", sweep, "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    run.ends_with(1, seconds=60)
    assert "cannot reach the Dask scheduler" in run.output
    assert last_run("status") == "failed"


def test_losing_every_worker_for_good(processes, workspace, sweep, rerun_is_whole):
    _, address = processes.scheduler()
    worker = processes.worker(address, "only")
    run = processes.parlour("run", sweep, "--scheduler", address, "--wait-for-workers", "10s")
    wait_for(lambda: result_files(workspace, "histograms"))
    worker.kill()
    run.ends_with(1, seconds=60)
    assert "no workers for 10 s" in run.output
    assert rerun_is_whole()


@pytest.mark.parametrize("trouble", ["frozen", "refused"])
def test_data_goes_only_to_able_workers(processes, other_code, trouble):
    keys = {"dice": 1, "seats": "solved+odds", "games": 2000}
    for workspace in ("results", "here"):
        parlour.simulate("liars_dice", **keys | {"games": 10}, workspace=workspace)
    _, address = processes.scheduler()
    for name in ("a", "z"):
        unable = processes.worker(address, name, env=other_code if trouble == "refused" else None)
        if trouble == "frozen":
            unable.send_signal(signal.SIGSTOP)
    processes.worker(address, "sound")
    lines = [f"{key} = {value!r}" for key, value in {"game": "liars_dice", **keys}.items()]
    Path("solved.toml").write_text("\n".join(["[[simulate]]", *lines]))
    processes.parlour("run", "solved.toml", "--scheduler", address).ends_with(0, seconds=90)
    parlour.simulate("liars_dice", **keys, workspace="here")
    counts = "SELECT * EXCLUDE config_id FROM histograms ORDER BY ALL"
    assert rows(counts) == rows(counts, "here")


def test_a_dashboard_link_that_cannot_be_filled_in_is_left_out(processes, sweep, unbroken):
    site = {"DASK_DISTRIBUTED__DASHBOARD__LINK": "{JUPYTERHUB_USER}/proxy/{port}/status"}
    run = processes.parlour("run", sweep, env=site | {"JUPYTERHUB_USER": None})
    run.ends_with(0)
    assert "Dask dashboard" not in run.output
    assert results() == unbroken


@pytest.mark.parametrize("when", ["before the start", "midway"])
def test_a_frozen_worker_is_named_and_its_chunks_go_elsewhere(
    processes, workspace, sweep, unbroken, when
):
    _, address = processes.scheduler()
    frozen, _ = processes.worker(address, "frozen"), processes.worker(address, "sound")
    if when == "before the start":
        frozen.send_signal(signal.SIGSTOP)
    run = processes.parlour("run", sweep, "--scheduler", address)
    wait_for(lambda: result_files(workspace, "histograms"))
    frozen.send_signal(signal.SIGSTOP)
    run.ends_with(0, seconds=90)
    assert re.search(r"The worker frozen \S+ does not answer", run.output)
    assert results() == unbroken


def test_a_paused_worker_is_named_and_stop_after_holds(processes):
    _, address = processes.scheduler()
    processes.worker(address, "cramped", "--memory-limit", "200MB")
    command = ["run", write_sweep(ENDLESS), "--scheduler", address, "--stop-after", "8s"]
    alone = processes.parlour(*command)
    alone.ends_with(1, seconds=55)
    assert re.search(r"no able worker for 10 s: cramped \S+ is paused", alone.output)

    processes.worker(address, "sound")
    mixed = processes.parlour(*command)
    mixed.ends_with(0, seconds=55)
    assert re.search(r"The worker cramped \S+ is paused", mixed.output)
    assert last_run("games_played") > 0


def test_a_worker_that_returns_on_its_port_with_other_code_is_checked_again(
    processes, workspace, other_code
):
    _, address = processes.scheduler()
    port = ["--worker-port", free_port()]
    first = processes.worker(address, "only", *port)
    run = processes.parlour("run", write_sweep(ENDLESS), "--scheduler", address)
    wait_for(lambda: result_files(workspace, "histograms"))
    run.send_signal(signal.SIGSTOP)  # So that it never sees the worker gone.
    first.kill()
    first.wait()
    processes.worker(address, "only", *port, env=other_code)
    run.send_signal(signal.SIGCONT)
    run.ends_with(1, seconds=60)
    assert "every worker has other code than this Parlour: only" in run.output


def test_the_wait_for_workers_is_an_option(processes, workspace):
    _, address = processes.scheduler()
    command = ["run", write_sweep("games = 100"), "--scheduler", address, "--wait-for-workers"]
    hasty = processes.parlour(*command, "2s")
    hasty.ends_with(1, seconds=45)
    assert "no workers for 2 s" in hasty.output
    patient = processes.parlour(*command, "unlimited")
    patient.says("starting workers")
    processes.worker(address, "late")
    patient.ends_with(0)
    assert value("SELECT games FROM configs") == 100


def test_an_adaptive_cluster_scales_up_from_nothing_and_is_left_open(workspace, monkeypatch):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, **loopback) as cluster,
        ThreadPoolExecutor(1) as thread,
    ):
        cluster.adapt(minimum=0, maximum=2)
        run = thread.submit(parlour.run, write_sweep(ENDLESS), scheduler=cluster, stop_after="2m")
        wait_for(lambda: len(cluster.scheduler.workers) == 2 or run.done())
        assert not run.done(), run.result()
        monkeypatch.setattr(Dispatcher, "deadline", time.time())
        assert run.result()["the_game_summary"].games[0] > 0
        assert cluster.status.name == "running"


CONTAINER = """
mount -t tmpfs tmpfs /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir cpu,cpuacct memory
echo $1 > cpu,cpuacct/cpu.cfs_quota_us; echo 100000 > cpu,cpuacct/cpu.cfs_period_us
echo $2 > memory/memory.limit_in_bytes; cd - && exec parlour run night.toml
"""


@pytest.mark.parametrize(("quota", "memory"), [(100_000, 4 * 10**9), (6_400_000, 10**9)])
def test_a_containers_quota_of_cores_and_memory_is_obeyed(processes, workspace, quota, memory):
    """The run is shown a container's limits, in a mount namespace of its own."""
    if subprocess.run(["unshare", "--mount", "true"]).returncode:
        pytest.skip("a mount namespace needs root")
    write_sweep(ENDLESS)
    run = processes.start("unshare", "--mount", "sh", "-c", CONTAINER, "sh", quota, memory)
    wait_for(lambda: result_files(workspace, "histograms") or run.poll() is not None)
    page, password = page_named("Dask dashboard", run.output)
    # Dask's json/identity.json fails whenever a worker's last heartbeat told of a task.
    workers = httpx.get(urljoin(page, "info/main/workers.html"), auth=password, timeout=60).text
    assert re.findall(r'<progress .* max="(\d+)"', workers) == [str(memory)]


def test_the_image_has_the_commands_that_the_kubernetes_operator_starts(processes, workspace):
    assert (
        "docker/dask-scheduler /tmp/parlour/docker/dask-worker" in (ROOT / "Dockerfile").read_text()
    )
    assert "!docker" in (ROOT / ".dockerignore").read_text().split()
    address, quiet = f"127.0.0.1:{free_port()}", ["--dashboard-address", "127.0.0.1:0"]
    processes.start(ROOT / "docker" / "dask-scheduler", "--host", address, *quiet).says(
        "Scheduler at"
    )
    processes.start(ROOT / "docker" / "dask-worker", address, "--host", "127.0.0.1", *quiet)
    processes.parlour("run", write_sweep("games = 100"), "--scheduler", address).ends_with(0)
    assert value("SELECT games FROM configs") == 100
