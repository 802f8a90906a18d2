"""The compose file, without Docker: its settings, and its own commands as processes."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pytest
import yaml
from processes import free_port
from stored import results, rows, write_sweep
from strangers import is_let_in

import parlour

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "docker-compose.yml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]
FILLED_IN = {
    "POSTGRES_PASSWORD": "p@ss/word",
    "PREFECT_PASSWORD": "other",
    "SWEEP_FOLDER": ".",
    "SWEEP": "night.toml",
    "CRON": "* * * * *",
}


def test_services_are_checked_restarted_pinned_and_private():
    for service in SERVICES.values():
        assert service["healthcheck"]["test"]
        assert service["restart"] == "unless-stopped"
    published = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert published == [f"127.0.0.1:{port}:{port}" for port in (4200, 8787, 8642)]
    assert set(re.findall(r"\$\{\w*PASSWORD(..)", TEXT)) == {":?"}
    assert set(re.findall(r"PASSWORD=(.*)", (ROOT / ".env.example").read_text())) == {""}
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert re.search(r"^FROM python:\d+\.\d+\.\d+-.*^USER 1000:1000$", dockerfile, re.M | re.S)
    assert re.match(r"postgres:\d+\.\d+", SERVICES["postgres"]["image"])


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose")
def test_compose_accepts_the_file_only_with_passwords():
    def config(**env):
        command = ["docker-compose", "--env-file", ".env.example", "config", "--format", "json"]
        return subprocess.run(command, cwd=ROOT, env=os.environ | env, capture_output=True)

    assert b"PASSWORD in .env" in config().stderr
    assert json.loads(config(**FILLED_IN).stdout)["services"].keys() == SERVICES.keys()


def on_this_machine(folder):
    """The services with loopback for every host, free ports, and folders for their mounts."""
    text = re.sub(r"\$\{(\w+):(.)(.*?)\}", lambda m: FILLED_IN.get(m[1], m[3]), TEXT)
    text = re.sub(r"0\.0\.0\.0|(?<=//)(scheduler|prefect)|(?<=HOST: )postgres", "127.0.0.1", text)
    for port in ("4200", "5432", "8642", "8786", "8787", "8790"):
        text = re.sub(rf"\b{port}\b", str(free_port()), text)
    mounts = {"/sweeps": folder, "/workspace": folder / "results", "/home/parlour": folder / "home"}
    mounts["/keys"] = folder / "keys"
    mounts["/keys"].mkdir()
    text = re.sub("|".join(mounts), lambda mount: str(mounts[mount[0]]), text)
    return yaml.safe_load(text)["services"]


@pytest.fixture
def postgres_folder():
    """PostgreSQL refuses to run as root, and another user cannot enter pytest's folders."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def start_postgres(processes, settings, port, folder):
    """Does what the image does with the same variables."""
    programs = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not programs:
        pytest.skip("needs Debian's postgresql package")
    as_user = {"cwd": folder, **({"user": "nobody"} if os.geteuid() == 0 else {})}
    (folder / "password").write_text(settings["POSTGRES_PASSWORD"])
    user = ["--username", settings["POSTGRES_USER"]]
    secured = ["--pwfile", "password", "--auth-host", "scram-sha-256", "--encoding", "UTF8"]
    processes.start(programs[-1] / "initdb", "data", *user, *secured, **as_user).ends_with(0)
    listen = ["-h", "127.0.0.1", "-p", port, "-k", folder]
    processes.start(programs[-1] / "postgres", "-D", "data", *listen, **as_user).says(
        "ready to accept"
    )
    create = [programs[-1] / "createdb", "-h", folder, "-p", port, *user, settings["POSTGRES_DB"]]
    processes.start(*create).ends_with(0)


@pytest.mark.slow
def test_the_services_own_commands_run_a_sweep(postgres_folder, processes, tmp_path, minute_lasts):
    minute_lasts(20)
    services = on_this_machine(tmp_path)
    write_sweep('strategy = "simple"\nplayers = [2, 3]\ngames = 30_000')
    server = services["prefect"]["environment"]
    port = server["PREFECT_SERVER_DATABASE_PORT"]
    start_postgres(processes, services["postgres"]["environment"], port, postgres_folder)

    started = {}
    for name, service in services.items():
        home = tmp_path / name
        home.mkdir()
        own = {"HOME": str(home), "PARLOUR_WORKSPACE": "", "PREFECT_HOME": str(home / "prefect")}
        place = {"cwd": home, "env": own | service.get("environment", {})}
        if name != "postgres":
            process = started[name] = processes.start(*service["command"], **place)
        kind, *check = service["healthcheck"]["test"]
        check = ["sh", "-c", *check] if kind == "CMD-SHELL" else check
        while processes.start(*check, **place).wait(60):
            assert len(processes.started) < 300
            assert process.poll() is None, process.output
            time.sleep(1)

    process.says("Warehouse:", 300)
    assert rows("SELECT status FROM runs LIMIT 1") == [("completed",)]
    assert "Warning: The" not in process.output
    parlour.simulate("the_game", strategy="simple", players=[2, 3], games=30_000, workspace="here")
    assert results() == results("here")

    lab = re.search(r"The lab and the table: (\S+)", started["serve"].output)[1]
    assert "night" in httpx.get(lab, timeout=180).text
    assert httpx.get(lab.partition("?")[0], timeout=180).status_code == 403

    dashboard = services["scheduler"]["healthcheck"]["test"][-1].replace("health", "status")
    assert httpx.get(dashboard).status_code == 401
    assert httpx.get(dashboard, auth=("parlour", "other"), timeout=60).status_code == 200
    scheduler = services["schedule"]["environment"]["DASK_SCHEDULER_ADDRESS"]
    assert scheduler.startswith("tls://")
    assert not is_let_in(int(scheduler.rpartition(":")[2]))

    count = f"{services['schedule']['environment']['PREFECT_API_URL']}/task_runs/count"
    assert httpx.post(count, json={}).status_code == 401
    assert httpx.post(count, json={}, auth=("parlour", "other")).json() == 2
