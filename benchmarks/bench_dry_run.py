"""What a `--dry-run` of 100,000 configurations costs, against the release's in the same run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from bench_release import RELEASE, release_settings
from commands import parlour, scratch, sweep
from measuring import report


class _DryRun(NamedTuple):
    cpu_seconds: float
    peak_megabytes: float
    rows: list[str]


def main() -> None:
    with release_settings() as settings, scratch():
        stored = ["strategy=simple", "players=1..5", "seed=1..100", "games=100"]
        parlour("simulate", "the_game", *stored, "--workspace", "used")
        shutil.copytree("used", "used-then")
        _dry_run(1, "used-then", settings)  # Compiles its Python, and builds its own snapshot.
        for name, workspace in [("a new workspace", "new"), ("one with results", "used")]:
            then = _dry_run(20_000, f"{workspace}-then", settings)
            now = _dry_run(20_000, workspace, {})
            assert now.rows == then.rows, "The two plans differ."
            report(f"100,000 configurations in {name}", now.cpu_seconds, "s")
            report(f"  as fast as {RELEASE}", then.cpu_seconds / now.cpu_seconds, "×", least=3)
            report("  peak memory", now.peak_megabytes, "MB")
            report(f"  against {RELEASE}", now.peak_megabytes / then.peak_megabytes, "×", most=1)


def _dry_run(seeds: int, workspace: str, settings: dict[str, str]) -> _DryRun:
    file = sweep("the_game", strategy="simple", players="1..5", seed=f"1..{seeds}", games=1000)
    command = [sys.executable, "-m", "parlour", "run", file, "--dry-run", "--workspace", workspace]
    with Path("plan").open("w") as plan:
        child = subprocess.Popen(command, env=os.environ | settings, stdout=plan)
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return _DryRun(
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        peak_megabytes=usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
        rows=[line for line in Path("plan").read_text().splitlines() if "the_game" in line],
    )
