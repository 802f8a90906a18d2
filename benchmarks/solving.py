"""Runs one solve on one core, in a process of its own, and measures it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from measuring import report

import parlour


class Solved(NamedTuple):
    row: Any
    """Of `solve_summary`."""
    peak_megabytes: float
    """One process is both worker and coordinator here, so a worker alone takes less."""
    stored_megabytes: float
    """Of the solution, without its checkpoint."""
    process_seconds: float


def solved(game: str, settings: Mapping[str, str] | None = None, **keys: object) -> Solved:
    """Runs `parlour solve`, with any `settings` added to its environment."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["solve", game, *(f"{key}={value}" for key, value in keys.items())]
        command += ["--workers", "1", "--workspace", f"{folder}/results"]
        with Path(folder, "log").open("w") as log:
            child = subprocess.Popen(
                [sys.executable, "-m", "parlour", *command],
                stdout=log,
                stderr=log,
                cwd=folder,
                env={**os.environ, **(settings or {})},
            )
            _, _, usage = os.wait4(child.pid, 0)
        files = Path(folder, "results/data/solutions").glob("*/*")
        return Solved(
            row=parlour.sql("FROM solve_summary", workspace=f"{folder}/results").iloc[0],
            peak_megabytes=usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
            stored_megabytes=sum(file.stat().st_size for file in files) / 1e6,
            process_seconds=usage.ru_utime + usage.ru_stime,
        )


def report_solve(row: Any, target: float | None = None, seconds: float | None = None) -> None:
    report(f"  NashConv after {row.iterations:,} iterations", row.nash_conv, "", most=target)
    report("  CPU time of solving", row.seconds, "s", most=seconds)
