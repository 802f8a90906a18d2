"""Runs the `parlour` command as a user would, in a scratch folder, and measures it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_SETTINGS = ("PARLOUR_WORKSPACE", "PREFECT_API_URL", "DASK_SCHEDULER_ADDRESS")


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    """Of the command's own process, which is the coordinator."""
    cpu_seconds: float
    """Of that process too."""


@contextmanager
def scratch() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def parlour(*arguments: str, settings: dict[str, str] | None = None) -> Cost:
    return run(str(Path(sys.executable).with_name("parlour")), *arguments, settings=settings)


def run(*command: str, settings: dict[str, str] | None = None) -> Cost:
    """Runs any command, with some more environment variables."""
    environment = {name: value for name, value in os.environ.items() if name not in _SETTINGS}
    environment["PREFECT_HOME"] = str(Path("prefect-home").absolute())  # Not the user's profile.
    environment |= settings or {}
    start, peak, cpu = time.perf_counter(), 0, 0.0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
                cpu = sum(psutil.Process(process.pid).cpu_times()[:2])
                process.wait(0.2)
        log.seek(0)
        if process.returncode:
            sys.exit(log.read().decode())
    return Cost(time.perf_counter() - start, peak, cpu)


def quickest(*arguments: str) -> float:
    return min(parlour(*arguments).seconds for _ in range(3))


def sweep(game: str, **keys: object) -> str:
    lines = [f"{key} = {value!r}" for key, value in {"game": game, **keys}.items()]
    Path("sweep.toml").write_text("\n".join(["[[simulate]]", *lines, ""]))
    return "sweep.toml"
