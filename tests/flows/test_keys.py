"""The servers that Parlour starts let in nobody who lacks their keys, which only the owner has."""

import json
import signal
import socket
import sqlite3
import stat
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from distributed import Client
from prefect_api import ask, page_named
from processes import free_port, wait_for
from stored import last_run, result_files, write_sweep
from strangers import is_let_in
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from parlour.flows.execution.pools import ClusterChoice, connected, open_child_cluster
from parlour.flows.launching import own_server
from parlour.warehouse import Workspace

pytestmark = pytest.mark.slow
ENDLESS = 'games = "unlimited"'
SSH_SERVER = Path(__file__).parents[1] / "support" / "ssh_server.py"
WEBSOCKETS = ["events/in", "events/out", "logs/out", "task_runs/subscriptions/scheduled"]


def ports_of(family):
    found = set()
    for process in family:
        with suppress(psutil.NoSuchProcess):
            listening = (c for c in process.net_connections() if c.status == psutil.CONN_LISTEN)
            found |= {each.laddr.port for each in listening}
    return found


def assert_that_no_port_lets_a_stranger_in(ports):
    """Each is a web server that shows nothing, or wants a certificate that a stranger lacks."""
    wanting_keys = 0
    for port in ports:
        try:
            for page in ("status", "metrics", "json/identity.json", "info/main/logs.html"):
                answer = httpx.get(f"http://127.0.0.1:{port}/{page}", timeout=30)
                assert answer.status_code in (401, 404)
        except (httpx.RemoteProtocolError, httpx.ReadError):
            wanting_keys += 1
            assert not is_let_in(port)
    assert wanting_keys >= 3  # The scheduler, a nanny and a worker.


def assert_that_prefect_wants_its_password(url, password):
    assert httpx.get(f"{url}/ui-settings", timeout=60).json()["auth"] == "BASIC"
    assert ask(f"{url}/api", "deployments/count", password) in (0, 1)
    for wrong in (None, ("parlour", "")):
        assert httpx.post(f"{url}/api/deployments/filter", auth=wrong).status_code == 401
    for path in WEBSOCKETS:
        address = f"{url.replace('http', 'ws')}/api/{path}"
        with pytest.raises(InvalidStatus), connect(address):
            pass
        with connect(address, subprotocols=["prefect"]) as stream:
            stream.send(json.dumps({"type": "auth", "token": None}))
            with pytest.raises(ConnectionClosed):
                stream.recv(30)


def assert_that_it_is_kept_secret(secret, family, folder):
    """Only files named for it may hold it, and no other account may read those."""
    assert not [each for each in family if secret in " ".join(each.cmdline())]
    for file in filter(Path.is_file, folder.rglob("*")):
        with suppress(FileNotFoundError):
            if secret.encode() in file.read_bytes():
                assert file.name.startswith(("password-", "keys.pem"))
                assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_run_refuses_strangers_at_every_port(processes, workspace, tmp_path):
    (workspace / "prefect" / "1").mkdir(parents=True, mode=0o755)
    (temporary := tmp_path / "temporary").mkdir()
    sweep, env = write_sweep(ENDLESS), {"TMPDIR": str(temporary)}
    run = processes.parlour("run", sweep, "--workers", 1, env=env)
    run.says("Dask dashboard")
    wait_for(lambda: result_files(workspace, "histograms"))
    prefect, password = page_named("Prefect UI", run.output)
    dashboard, other_password = page_named("Dask dashboard", run.output)

    assert_that_prefect_wants_its_password(prefect, password)
    assert_that_no_port_lets_a_stranger_in(ports_of(run.family()) - {urlsplit(prefect).port})
    assert httpx.get(dashboard, auth=other_password, timeout=60).status_code == 200
    with pytest.raises(InvalidStatus, match="401"), connect(f"ws{dashboard[4:]}/ws"):
        pass
    for _, secret in (password, other_password):
        assert_that_it_is_kept_secret(secret, run.family(), tmp_path)
    for folder in (workspace / "prefect" / "1", *filter(Path.is_dir, temporary.iterdir())):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700

    wait_for(lambda: ask(f"{prefect}/api", "logs/filter", password), what="the run's log")
    run.send_signal(signal.SIGINT)
    run.ends_with(130)
    assert not list(tmp_path.rglob("password-*"))


def test_a_schedule_runs_behind_a_new_password_after_its_server_is_lost(
    processes, workspace, tmp_path
):
    def serving(times):
        wait_for(lambda: schedule.output.count("Serving the deployment") == times, 240)
        url, password = page_named("Prefect UI", schedule.output)
        [deployment] = wait_for(lambda: ask(f"{url}/api", "deployments/filter", password))
        assert_that_prefect_wants_its_password(url, password)
        return url, password, deployment["id"]

    sweep = write_sweep("games = 10")
    schedule = processes.parlour("schedule", sweep, "--cron", "0 2 29 2 *", "--workers", 1)
    _, first, _ = serving(1)
    [server] = schedule.member("prefect_server_process")
    server.kill()
    url, password, deployment = serving(2)
    assert password != first
    ask(f"{url}/api", f"deployments/{deployment}/create_flow_run", password)
    schedule.says("Warehouse:", 240)
    assert last_run("status") == "completed"
    with closing(sqlite3.connect(workspace / "prefect" / "1" / "prefect.db")) as history:
        wait_for(lambda: history.execute("SELECT 1 FROM task_run").fetchone())
    assert_that_it_is_kept_secret(password[1], schedule.family(), tmp_path)


def test_the_port_of_a_server_that_has_died_is_not_free_for_another(tmp_path):
    with own_server(Workspace(tmp_path, print)) as server:
        server.process.kill()
        server.process.wait()
        address = ("127.0.0.1", urlsplit(server.api_url).port)
        with pytest.raises(OSError, match="in use"):
            socket.create_server(address)
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(address)


@contextmanager
def cluster_of(text):
    """Gives the cluster of a file once it has a worker, and the processes that it has here."""
    (file := Path("cluster.toml").absolute()).write_text(text)
    log, before = file.with_suffix(".log"), set(psutil.Process().children(recursive=True))
    choice = ClusterChoice(workers=None, scheduler=None, file=file, wait_for_workers=None, log=log)
    with open_child_cluster(choice) as cluster, connected(cluster.scheduler()) as client:
        assert client.submit(abs, -7).result(120) == 7
        yield cluster, set(psutil.Process().children(recursive=True)) - before


@pytest.mark.parametrize("name", ["LocalCluster", "SubprocessCluster"])
def test_the_cluster_of_a_file_has_keys(workspace, name):
    with cluster_of(f'class = "distributed.{name}"\n[arguments]\nn_workers = 1') as (
        cluster,
        family,
    ):
        scheduler = cluster.scheduler()
        assert is_let_in(urlsplit(scheduler.scheduler_address).port, scheduler.security)
        assert_that_no_port_lets_a_stranger_in(ports_of(family))


@pytest.mark.parametrize("otherwise", ["security = false", 'protocol = "tcp://"'])
def test_a_file_may_decline_keys(workspace, otherwise):
    text = f'class = "distributed.LocalCluster"\n[arguments]\nn_workers = 1\n{otherwise}'
    with cluster_of(text) as (cluster, _):
        with Client(cluster.scheduler().scheduler_address, set_as_default=False) as stranger:
            assert stranger.submit(abs, -1).result(60) == 1
        assert cluster.troubles == []


OTHER_CLASSES = """
from distributed import Scheduler, Security, SpecCluster, Worker

class WithKeys(SpecCluster):
    def __init__(self, security=None):
        keys = Security.temporary() if security else None
        shared = {"security": keys, "protocol": "tls" if keys else "tcp", "host": "127.0.0.1"}
        scheduler = {"cls": Scheduler, "options": shared | {"dashboard_address": "127.0.0.1:0"}}
        super().__init__({0: {"cls": Worker, "options": shared}}, scheduler, security=keys)

class WithoutKeys(WithKeys):
    def __init__(self, **others):
        super().__init__()
"""


@pytest.mark.parametrize(("name", "has_keys"), [("WithKeys", True), ("WithoutKeys", False)])
def test_another_class_gets_keys_if_it_takes_them(workspace, monkeypatch, name, has_keys):
    Path("others.py").write_text(OTHER_CLASSES)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    with cluster_of(f'class = "others.{name}"') as (cluster, _):
        assert cluster.scheduler().scheduler_address.startswith("tls:") == has_keys
        assert any("takes no keys" in each for each in cluster.troubles) != has_keys


def test_an_ssh_cluster_has_keys_that_its_hosts_hold_only_for_the_run(processes, tmp_path):
    (home := tmp_path / "home").mkdir()
    port = free_port()
    processes.start(sys.executable, SSH_SERVER, port, home).says("listening")
    with cluster_of(
        f"""
        class = "distributed.SSHCluster"
        [arguments]
        hosts = ["127.0.0.1", "127.0.0.1"]
        connect_options = {{ port = {port}, client_keys = ["key"], known_hosts = "known" }}
        scheduler_options = {{ host = "127.0.0.1" }}
        worker_options = {{ host = "127.0.0.1", nthreads = 1 }}
        """
    ) as (cluster, family):
        assert_that_no_port_lets_a_stranger_in(ports_of(family))
        secret = cluster.scheduler().security.tls_client_key.splitlines()[5]
        [file] = home.glob("*/keys.pem")
        assert secret in file.read_text()
        assert_that_it_is_kept_secret(secret, family, tmp_path)
    assert list(home.iterdir()) == []
    wait_for(lambda: not processes.started[0].family(), 60, "the hosts' processes to end")
