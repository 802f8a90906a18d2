import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from processes import BIN
from served import Served
from stored import value, write_sweep

ROOT = Path(__file__).parents[2]
FOLDERS = ["parlour", "flows", "tasks", "games", "warehouse"]
PINNED = ["--constraints", ROOT / "constraints.txt"]


def uv(*arguments):
    subprocess.run([BIN / "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder)
    for file in ["pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / file, copy)
    uv("build", "--wheel", "--python", sys.executable, copy)
    return next(copy.glob("dist/*.whl"))


@pytest.mark.slow
def test_the_wheel_holds_every_file_under_the_one_name(wheel):
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (file for folder in FOLDERS for file in (ROOT / folder).rglob("*.*"))
    paths = (str(file.relative_to(ROOT)) for file in files if "__pycache__" not in file.parts)
    assert held == {f"parlour/{path.removeprefix('parlour/')}" for path in paths}


@pytest.mark.slow
def test_the_wheel_runs_a_sweep_in_a_clean_environment_with_a_game_from_another_package(
    wheel, processes, prefect, tmp_path
):
    pig = shutil.copytree(ROOT / "examples" / "pig", tmp_path / "pig")
    uv("venv", "--python", sys.executable, "clean")
    uv("pip", "install", "--python", "clean/bin/python", *PINNED, wheel, pig)
    with Path(write_sweep("games = 1000")).open("a") as sweep:
        sweep.write('[[simulate]]\ngame = "pig"\nstrategy = { name = "hold", at = [5, 20] }\n')
    command = tmp_path / "clean" / "bin" / "parlour"
    run = processes.start(command, "run", "night.toml", "--workers", 1)
    run.ends_with(0, seconds=400)
    assert "hold(at=5)" in run.output
    assert "Warning" not in run.output
    compared = processes.start(command, "compare", "pig", "hold(at=5)", "hold")
    compared.ends_with(0)
    assert "fewer turns" in compared.output
    assert value("SELECT count(*) FROM configs WHERE game = 'pig' AND NOT is_current") == 2
    served = Served(processes, command=command)
    assert "hold(at=5)" in served.get("/results/pig").text
    run_id = value("SELECT run_id FROM runs WHERE sweep = 'night'")
    assert "/runs/flow-run/" in served.get(f"/runs/{run_id}").text
    assert "Cookbook" in served.get("/sql").text
    assert served.get("/static/parlour.css").status_code == 200
