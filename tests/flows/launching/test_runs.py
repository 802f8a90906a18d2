import re
import signal
import sys

import duckdb
import httpx
import psutil
import pytest
from prefect_api import ask, page_named
from processes import wait_for
from stored import last_run, result_files, results, rows, write_sweep

import parlour
from parlour.flows.launching.prefect_server import NO_USAGE_REPORTS

pytestmark = pytest.mark.usefixtures("workspace")

SMALL = 'strategy = ["simple", "best"]\nplayers = [2, 3]\ngames = 20_000'


@pytest.mark.slow
def test_a_run_starts_its_servers_on_loopback_serves_readers_and_leaves_nothing(
    processes, workspace
):
    sweep = write_sweep('players = [1, 2, 3]\ngames = "unlimited"\nkeep_games = 5000')
    unset = dict.fromkeys(NO_USAGE_REPORTS)
    run = processes.parlour("run", sweep, "--stop-after", "12s", env=unset)
    run.says("Dask dashboard")
    wait_for((workspace / "warehouse.duckdb").exists)
    run.send_signal(signal.SIGSTOP)  # So that it cannot end before it has been looked at.
    with duckdb.connect(workspace / "warehouse.duckdb", read_only=True) as left_open:
        assert left_open.sql("SELECT status FROM runs").fetchall() == [("running",)]
        assert last_run("status") == "running"

        prefect, _ = page_named("Prefect UI", run.output)
        dask, password = page_named("Dask dashboard", run.output)
        assert httpx.get(dask, auth=password, timeout=60).status_code == 200
        assert httpx.get(prefect, timeout=120, follow_redirects=True).status_code == 200
        foreign = httpx.get(f"{prefect}/api/health", headers={"Origin": "http://elsewhere.test"})
        assert "access-control-allow-origin" not in foreign.headers
        [server] = run.member("prefect_server_process")
        assert server.environ()["PREFECT_SERVER_ANALYTICS_ENABLED"] == "false"
        sockets = [each for process in run.family() for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {
            "127.0.0.1"
        }
        assert {each.raddr.ip for each in sockets if each.raddr} == {"127.0.0.1"}
        run.send_signal(signal.SIGCONT)
        run.ends_with(0)

    assert run.family() == []
    assert "Warning" not in run.output
    assert re.search(r"^\d\d:\d\d:\d\d \d+%, \d/3 done, .* left$", run.output, re.MULTILINE)
    assert f"Warehouse: {workspace}/warehouse.duckdb" in run.output
    assert rows(re.search(r'Try: parlour sql "(.*)"', run.output)[1])
    assert last_run("status") == "completed"
    assert rows("SELECT players FROM the_game_summary ORDER BY ALL") == [(1,), (2,), (3,)]


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_rows_and_prefect_records_the_run(processes, prefect):
    sweep = write_sweep(SMALL, top='name = "talk {x}"')
    processes.parlour("run", sweep, "--workers", 1, "--workspace", "one").ends_with(0)
    processes.parlour("run", sweep, "--workers", 3).ends_with(0)
    assert results() == results("one")

    def found(what, **filters):
        return ask(prefect.api_url, f"{what}/filter", **filters)

    flow_run, _ = found("flow_runs", flow_runs={"name": {"any_": ["talk {x}"]}})
    ours = {"flow_runs": {"id": {"any_": [flow_run["id"]]}}}
    assert flow_run["state_type"] == "COMPLETED"
    assert {(task["name"], task["state_type"]) for task in found("task_runs", **ours)} == {
        (f"the_game {strategy} players={players}", "COMPLETED")
        for strategy in ("simple", "best")
        for players in (2, 3)
    }
    [table] = [each for each in found("artifacts", **ours) if each["type"] == "table"]
    assert "mean cards left" in table["data"]


UNGUARDED = """
import os, parlour

before = dict(os.environ)
for sweep in ["night.toml", "other.toml"]:
    print(len(parlour.run(sweep, workers=1)["the_game_summary"]), "rows")
assert not [name for name in os.environ.keys() - before.keys() if "PREFECT" in name]
"""
NOTEBOOK = """
import asyncio, parlour

async def cell():
    return parlour.run("night.toml", workers=1)

print(len(asyncio.run(cell())["the_game_summary"]), "rows")
"""


@pytest.mark.slow
@pytest.mark.parametrize("script", [UNGUARDED, NOTEBOOK], ids=["no main guard", "in an event loop"])
def test_run_works_from_python(processes, tmp_path, script):
    write_sweep(SMALL)
    write_sweep(SMALL, "other.toml", "seed = 1")
    (tmp_path / "script.py").write_text(script)
    (tmp_path / "tasks.py").write_text("raise SystemExit('the user has a tasks.py')")
    process = processes.start(sys.executable, "script.py")
    process.ends_with(0)
    assert "4 rows" in process.output
    assert "Warning" not in process.output


@pytest.mark.slow
def test_a_short_night_leaves_a_full_table_and_the_next_adds_to_it(workspace):
    def night():
        keys = {"games": "unlimited", "stop_after": "2s", "keep_games": 0, "seed": range(40)}
        return parlour.simulate("the_game", strategy="simple", **keys).games

    parlour.simulate("the_game", strategy="simple", games=1, keep_games=0)
    first, second = night(), night()
    assert len(first) == 40
    assert second.sum() > first.sum()
    assert (second >= first).all()
    assert last_run("status") == "completed"
    assert result_files(workspace, "games/*") == []


def test_however_short_the_time_each_configuration_gets_a_row(cli):
    result = cli("simulate", "the_game", "seed=1..30", "games=1b", "stop_after=0.001s")
    assert "Time ran out with 30 short of their budgets" in result.err
    assert rows("SELECT count(*) FROM the_game_summary") == [(30,)]
