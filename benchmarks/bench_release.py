"""Each engine's time for a game, as a share of the latest release's in the same run."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import game_seconds, report

RELEASE = "b460085"
ROOT = Path(__file__).parents[1]
PERUDO = {"wild": "ones", "bidding": "perudo", "palifico": True, "calza": True}
CASES = [
    ("the_game", "simple", 10_000, {}),
    ("the_game", "best_signals", 3000, {}),
    ("the_game", "counter", 200, {}),
    ("the_game", "counter_signals", 200, {}),
    ("shut_the_box", "greedy", 500_000, {}),
    ("liars_dice", "inference", 3000, {}),
    ("liars_dice", "reader", 200, PERUDO),
    ("liars_dice", "learned", 100, PERUDO),
    ("coin_game", "likeliest", 100_000, {}),
    ("leduc_poker", "random", 500_000, {}),
]
LEAST_GAINS = {"counter": 1.5, "counter_signals": 1.5}
"""How many times as fast these must be. The others must be no slower."""


def times_in(environment: dict[str, str]) -> list[float]:
    return json.loads(subprocess.check_output([sys.executable, __file__], env=environment))


@contextmanager
def release_settings() -> Iterator[dict[str, str]]:
    """Unpacks the release, and gives the environment variables under which Python runs it."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for name in ("flows", "games", "tasks", "warehouse"):
            Path(folder, name).rename(Path(folder, "parlour", name))
        yield {"PYTHONPATH": folder, "PARLOUR_CACHE": f"{folder}/cache"}


def main() -> None:
    with release_settings() as settings:
        old = {**os.environ, **settings}
        turns = [(times_in(old), times_in(dict(os.environ))) for _ in range(7)]
    for number, (game, strategy, _, _) in enumerate(CASES):
        then, now = (min(turn[side][number] for turn in turns) for side in (0, 1))
        name = f"{game} {strategy}, against {RELEASE}"
        if strategy in LEAST_GAINS:
            report(name, then / now, "as fast", least=LEAST_GAINS[strategy])
        else:
            report(name, now / then, "as long", most=1.05)


if __name__ == "__main__":
    print(json.dumps([game_seconds(*case[:3], **case[3]) for case in CASES]))
