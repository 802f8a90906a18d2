"""The flows as Prefect's users meet them: called, nested, deployed, cancelled and retried."""

import select
import socket
import sqlite3
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from distributed import Client
from prefect_api import ask, final_state, flow_run_named, parts_of, set_state
from processes import free_port, is_listening, self_signed, wait_for
from stored import last_run, result_files, results, rows, value, write_sweep

import parlour

pytestmark = pytest.mark.usefixtures("workspace", "no_report")
slow = pytest.mark.slow
ENDLESS = {"game": "the_game", "strategy": "simple", "games": "unlimited", "keep_games": 0}


def small(name="small", **keys):
    return {"name": name, "simulate": [{"game": "shut_the_box", "games": 100, **keys}]}


def test_tasks_alone_start_work(servers, monkeypatch):
    from parlour.flows import tasks

    for name in ("simulate", "solve"):
        monkeypatch.setattr(tasks._task_named(name), "fn", lambda run, batch: None)
    with pytest.raises(parlour.WorkFailed, match="task ended before its work did"):
        parlour.run(small() | {"solve": {"game": "kuhn_poker"}})
    assert rows("SELECT count(*), sum(games) FROM configs") == [(2, 0)]
    assert rows("FROM histograms") == rows("FROM solve_summary") == []


def test_in_a_users_flow_it_is_a_subflow_and_the_ui_has_all_of_it(own_prefect, shared_dask):
    from prefect import flow

    from parlour.flows import run_sweep

    sweep = small("talk {x}", strategy=["greedy", "shortest"]) | {"solve": {"game": "kuhn_poker"}}
    with Client(shared_dask, set_as_default=False) as client:

        @flow(flow_run_name="nightly")
        def nightly():
            return run_sweep(sweep, scheduler=client), parlour.run(small("second"))

        run_id, frames = nightly()
        assert client.submit(abs, -1).result() == 1
    assert rows("SELECT run_id, status FROM runs")[0] == (run_id, "completed")
    assert list(frames["shut_the_box_summary"].games) == [100]

    api = own_prefect.api_url
    run = flow_run_named(api, "talk {x}")
    assert run["state_type"] == "COMPLETED"
    calls = {task["id"] for task in parts_of(api, flow_run_named(api, "nightly"), "task_runs")}
    assert calls == {each["parent_task_run_id"] for each in (run, flow_run_named(api, "second"))}
    names = ["shut_the_box greedy", "shut_the_box shortest", "kuhn_poker players=2"]
    wait_for(
        lambda: (
            {(t["name"], t["state_type"]) for t in parts_of(api, run, "task_runs")}
            == {(name, "COMPLETED") for name in names}
        ),
        30,
    )
    artifacts = parts_of(api, run, "artifacts")
    assert [each["data"] for each in artifacts if each["type"] == "progress"] == [100]
    assert any("mean score" in each["data"] for each in artifacts if each["type"] == "table")
    wait_for(lambda: any("3/3 done" in log["message"] for log in parts_of(api, run, "logs")), 30)


def test_cancelling_stops_the_play_and_keeps_what_is_done(servers, workspace, shared_dask):
    with ThreadPoolExecutor(1) as thread:
        sweep = {"name": "to cancel", "stop_after": "2m", "simulate": ENDLESS}
        call = thread.submit(parlour.run, sweep, scheduler=shared_dask)
        wait_for(lambda: result_files(workspace, "histograms") or call.done())
        run = flow_run_named(servers.api_url, "to cancel")
        set_state(servers.api_url, run, "CANCELLING")
        with pytest.raises(parlour.WorkFailed, match="Cancelled in Prefect"):
            call.result(15)
    assert final_state(servers.api_url, run) == "CANCELLED"
    assert last_run("status") == "interrupted"
    assert value("SELECT games FROM configs") == last_run("games_played") > 0
    assert shared_dask.status.name == "running"


def test_a_scheduler_that_is_no_cluster_is_bad_input(workspace):
    with pytest.raises(parlour.BadInput, match="an address, or a Dask Client or cluster"):
        parlour.run("baseline", scheduler=8786)
    assert not workspace.exists()


DEPLOY = """
from prefect.types.entrypoint import EntrypointType
from parlour.flows import run_sweep, tune_strategy

for flow in (run_sweep, tune_strategy):
    flow.to_deployment(
        "pooled", work_pool_name="processes", entrypoint_type=EntrypointType.MODULE_PATH
    ).apply()
"""


@slow
def test_deployed_to_a_work_pool_it_runs_with_other_parameters_cancels_and_retries(
    processes, prefect, workspace
):
    api = prefect.api_url
    worker = processes.start(
        "prefect", "worker", "start", "--pool", "processes", "--type", "process",
        env={"PREFECT_WORKER_QUERY_SECONDS": "1"},
    )  # fmt: skip
    worker.says("started!")
    processes.start(sys.executable, "-c", DEPLOY).ends_with(0)

    def start(flow, **parameters):
        only = {"deployments": {"name": {"any_": ["pooled"]}}, "flows": {"name": {"any_": [flow]}}}
        [deployment] = ask(api, "deployments/filter", **only)
        parameters |= {"workspace": str(workspace), "workers": 1}
        return ask(api, f"deployments/{deployment['id']}/create_flow_run", parameters=parameters)

    run = start("sweep", sweep={"simulate": [ENDLESS]}, stop_after="10m")
    wait_for(lambda: result_files(workspace, "histograms"))
    set_state(api, run, "CANCELLING")
    wait_for(lambda: last_run("status") == "interrupted", 15)
    assert value("SELECT games FROM configs") == last_run("games_played") > 0
    assert final_state(api, run) == "CANCELLED"

    run = start("sweep", sweep=str(Path("later.toml").absolute()))
    assert final_state(api, run) == "FAILED"
    write_sweep("players = 2\ngames = 77", "later.toml")
    set_state(api, run, "SCHEDULED", "AwaitingRetry")
    assert final_state(api, run) == "COMPLETED"
    assert rows("SELECT games FROM the_game_summary WHERE players = 2") == [(77,)]
    assert (workspace / "report.html").exists()

    keys = {"strategy.reach": "0..12", "trials": 4, "games": 100}
    assert (
        final_state(api, start("tune", game="the_game", strategy="simple", keys=keys))
        == "COMPLETED"
    )
    assert value("SELECT count(*) FROM trials") == 4


@slow
def test_it_can_be_served(processes, prefect, workspace):
    script = "from parlour.flows import run_sweep; run_sweep.serve('served')"
    processes.start(sys.executable, "-c", script, env={"PREFECT_RUNNER_POLL_FREQUENCY": "1"})
    served = {"deployments": {"name": {"any_": ["served"]}}}
    [deployment] = wait_for(lambda: ask(prefect.api_url, "deployments/filter", **served))
    parameters = {"sweep": small(), "workers": 1}
    run = ask(
        prefect.api_url, f"deployments/{deployment['id']}/create_flow_run", parameters=parameters
    )
    assert final_state(prefect.api_url, run) == "COMPLETED"
    assert value("SELECT games FROM configs") == 100


AFTERWARDS = """
import os, parlour

before = dict(os.environ)
parlour.run("night.toml", workers=1)
assert {k: v for k, v in os.environ.items() if "PREFECT" in k.upper() or "PROXY" in k.upper()} == {
    k: v for k, v in before.items() if "PREFECT" in k.upper() or "PROXY" in k.upper()
}
from prefect import flow, task

@flow
def mine():
    return task(lambda: 42)()

print("the answer is", mine())
"""


@slow
def test_the_callers_own_prefect_works_afterwards(processes):
    write_sweep("games = 100")
    patient = {"PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120"}
    script = processes.start(sys.executable, "-c", AFTERWARDS, env=patient)
    assert script.wait(300) == 0, script.output
    assert "the answer is 42" in script.output
    assert "Finished in state Completed" in script.output.partition("Beginning flow run")[2]


@slow
def test_the_users_profile_password_and_certificate_are_obeyed(processes, tmp_path):
    key, certificate = self_signed(tmp_path)
    port, home = free_port(), tmp_path / "theirs"
    home.mkdir()
    processes.start(
        "uvicorn", "--factory", "prefect.server.api.server:create_app", "--host", "127.0.0.1",
        "--port", port, "--ssl-keyfile", key, "--ssl-certfile", certificate,
        env={"PREFECT_HOME": str(home), "PREFECT_SERVER_API_AUTH_STRING": "me:secret"},
    )  # fmt: skip
    api = f"https://127.0.0.1:{port}/api"
    (home / "profiles.toml").write_text(
        f'active = "work"\n[profiles.work]\nPREFECT_API_URL = "{api}"\n'
        f'PREFECT_API_AUTH_STRING = "me:secret"\nPREFECT_API_SSL_CERT_FILE = "{certificate}"\n'
    )
    wait_for(lambda: is_listening(port))
    run = processes.parlour(
        "run", write_sweep("games = 100"), "--workers", 1, env={"PREFECT_HOME": str(home)}
    )
    run.ends_with(0)
    assert "Warning" not in run.output
    trusting = ssl.create_default_context(cafile=certificate)
    with httpx.Client(verify=trusting, auth=("me", "secret")) as client:
        wait_for(lambda: client.post(f"{api}/task_runs/count", json={}).json() == 1, 30)


@slow
@pytest.mark.parametrize(
    ("name", "variable", "scheme"),
    [("why?", "http_proxy", "http"), ("a%20b", "ALL_PROXY", "socks5")],
)
def test_our_own_server_is_reached_past_a_proxy_and_from_an_awkward_path(
    processes, name, variable, scheme
):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        env = {variable: f"{scheme}://127.0.0.1:{proxy.getsockname()[1]}"}
        sweep = write_sweep("games = 100")
        run = processes.parlour("run", sweep, "--workers", 1, "--workspace", name, env=env)
        run.ends_with(0)
        assert not select.select([proxy], [], [], 0)[0]
    assert "Warning" not in run.output
    with closing(sqlite3.connect(Path(name, "prefect", "1", "prefect.db"))) as history:
        for table in ("flow_run", "task_run"):
            assert history.execute(f"SELECT state_type FROM {table}").fetchall() == [("COMPLETED",)]


@slow
def test_neither_a_server_that_is_down_nor_a_damaged_history_costs_the_night(processes, workspace):
    parlour.simulate("the_game", games=10)
    (workspace / "prefect" / "1").mkdir(parents=True)
    (workspace / "prefect" / "1" / "prefect.db").write_bytes(b"torn" * 2000)
    theirs = {"PREFECT_API_URL": f"http://127.0.0.1:{free_port()}/api"}
    run = processes.parlour("run", write_sweep("games = 100"), "--workers", 1, env=theirs)
    run.ends_with(0)
    assert f"{theirs['PREFECT_API_URL']} did not answer" in run.output
    assert "prefect.db kept Prefect from starting" in run.output
    assert value("SELECT games FROM configs") == 100


@slow
def test_a_server_that_is_slow_to_start_keeps_its_history(processes, workspace, sweep, unbroken):
    processes.parlour("run", write_sweep("games = 1", "a.toml", "seed = 1")).ends_with(0)
    impatient = (
        "import sys; from parlour.flows.launching import prefect_server as s; "
        "s._WAIT_FOR_OURS = 0; from parlour.cli import run_command; sys.exit(run_command())"
    )
    hasty = processes.start(sys.executable, "-c", impatient, "run", sweep)
    hasty.ends_with(1)
    assert "kept Prefect from starting" not in hasty.output
    processes.parlour("run", sweep).ends_with(0)
    with closing(sqlite3.connect(workspace / "prefect" / "1" / "prefect.db")) as history:
        assert history.execute("SELECT count(*) FROM flow_run").fetchone() == (2,)
    assert all(set(whole) < set(ours) for whole, ours in zip(unbroken, results(), strict=True))


@slow
def test_every_page_of_task_runs_is_read(own_prefect):
    from prefect import flow, get_client

    from parlour.flows.launching.prefect_reporting import task_runs_of

    with get_client(sync_client=True) as client:
        run = client.create_flow_run(flow(lambda: None, name="paged"))
        for number in range(201):
            task = {"flow_run_id": str(run.id), "task_key": "t", "dynamic_key": str(number)}
            client._client.post("/task_runs/", json=task)
        assert len({each.id for each in task_runs_of(client, run.id)}) == 201
