"""How long a first command takes with nothing compiled, by the clock, beside the release."""

import compileall
import subprocess
from pathlib import Path

from bench_release import RELEASE, ROOT, release_settings
from commands import parlour, run, scratch
from measuring import report

from parlour.games.contract.registry import advising_of

_PACKAGES = "parlour", "flows", "games", "tasks", "warehouse"
# Each command, and how many times as fast as the release it must be.
COMMANDS = {
    "advise perudo": (f"advise perudo {advising_of('liars_dice').example}", 0.85),
    "advise the_game": (f"advise the_game {advising_of('the_game').example}", 1.7),
    "simulate learned": ("simulate perudo strategy=learned games=1000", 2),
    "simulate counter": ("simulate the_game strategy=counter games=1000", 1.5),
}


def main() -> None:
    with release_settings() as settings:
        for folder in (settings["PYTHONPATH"], *(ROOT / each for each in _PACKAGES)):
            compileall.compile_dir(folder, quiet=1)  # As installing does.
        for name, (command, least) in COMMANDS.items():
            turns = [[_first(command, side) for side in (settings, {})] for _ in range(2)]
            _compare(name, *map(min, zip(*turns, strict=True)), least)
    _compare("make demo in a fresh clone", _demo(RELEASE), _demo("HEAD"), 1.4)


def _compare(name: str, then: float, now: float, least: float) -> None:
    report(f"{name}, with {RELEASE}", then, "s")
    report(f"{name}, today", now, "s")
    report(f"{name}, as fast", then / now, "times", least=least)


def _first(command: str, settings: dict[str, str]) -> float:
    with scratch():
        return parlour(*command.split(), settings=settings | _new_cache()).seconds


def _demo(commit: str) -> float:
    """Installs too, from packages that this environment's own installing has downloaded."""
    with scratch():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, "clone"], check=True)
        subprocess.run(["git", "-C", "clone", "checkout", "--quiet", commit], check=True)
        return run("make", "-C", "clone", "demo", settings=_new_cache()).seconds


def _new_cache() -> dict[str, str]:
    return {"PARLOUR_CACHE": str(Path("cache").absolute())}
