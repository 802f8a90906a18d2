"""What a year of nightly runs does to the cost of the everyday commands."""

import io
import shutil
from collections.abc import Callable
from contextlib import redirect_stderr
from pathlib import Path

from commands import parlour as command, scratch
from measuring import report

import parlour

_RUNS = 365
_TRIES = 5
_KEYS = {"strategy": ["simple", "best"], "players": [2, 3, 4]}


def main() -> None:
    with scratch():
        command("new", "shut_the_box", "mine.py")
        for night in range(_RUNS):
            with redirect_stderr(io.StringIO()):
                _run_a_night(night)
            if night == 2:  # By now it has one result of every kind.
                shutil.copytree("results", "young")
        more = ["simulate", "the_game", "players=5"]
        _compare("status", lambda _: ["status"])
        _compare("summary", lambda _: ["summary"])
        _compare("one more run", lambda attempt: [*more, f"games={1000 * attempt + 1000}"])
        files = sum(1 for _ in Path("results", "data").rglob("*.parquet"))
        report(f"result files after {_RUNS} runs", files, "")


def _run_a_night(night: int) -> None:
    place = {"workspace": "results"}
    if night % 3 == 0:
        parlour.simulate("the_game", games=1000 + 500 * night, **_KEYS, **place)
    elif night % 3 == 1:
        parlour.simulate("shut_the_box", strategy="mine.py:mine", games=1000 * night, **place)
    else:
        parlour.solve("kuhn_poker", iterations=100 * night, target=0, **place)


def _compare(name: str, arguments: Callable[[int], list[str]]) -> None:
    """Times the young workspace and the old in turn, so that both meet the same machine."""
    tries = [
        [command(*arguments(n), "--workspace", place).seconds for place in ("young", "results")]
        for n in range(_TRIES)
    ]
    young, old = map(min, zip(*tries, strict=True))
    report(f"{name} after {_RUNS} runs, against {young:.2f} s", old / young, "×", most=2)
