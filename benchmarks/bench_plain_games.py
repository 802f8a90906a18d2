"""What a game in plain Python loses in the pipeline, against a bare loop over its own methods."""

import os
import re
import shutil
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from measuring import report

import parlour
from parlour.games.contract import simulation_of
from parlour.games.plain_games import STARTER
from parlour.tasks.cpu_time import cpu_time
from parlour.tasks.players import dismiss_guards
from parlour.tasks.simulation.chunk import Chunk
from parlour.tasks.simulation.worker_calls import play_chunk
from parlour.tasks.sweeps.reading import sweep_of_block

_ROOT = Path(__file__).parents[1]
_TRIES = 7


def main() -> None:
    briscola = _ROOT / "examples/briscola.py"
    with TemporaryDirectory() as name:
        folder, manual = Path(name), (_ROOT / "docs/new-game.md").read_text()
        (race := folder / "race.py").write_text(re.findall("(?s)# race.py\n(.*?)```", manual)[0])
        starter = Path(shutil.copy(STARTER, folder))
        for file, games in ((briscola, 2**11), (starter, 2**13), (race, 2**13)):
            bare, seeded = _in_a_chunk(file, games)
            least = 80 if file is briscola else None
            report(f"{file.name} in a chunk, of a bare loop", bare, "%", least=least)
            report("The same, if the loop seeds each game", seeded, "%")
        report("briscola.py in a whole run", _in_a_run(briscola, 100_000, folder), "%", least=80)


def _bare_seconds(file: Path, games: int, *, is_seeded: bool = False) -> float:
    """Unless each game `is_seeded`, one generator deals them all and picks all their moves."""
    state = parlour.start(str(file))
    kind, rules = simulation_of(state.game).state_class, state.rules
    began, rng = time.process_time(), Random(0)
    for number in range(games):
        state = kind(rules, rng := Random(number) if is_seeded else rng)
        while state.mover is not None:
            state.apply(rng.choice(state.legal_moves()), rng)
        state.payoffs()
    return time.process_time() - began


def _in_a_chunk(file: Path, games: int) -> tuple[float, float]:
    """A chunk's CPU time is that of the worker and its guarded process, which keeps every game."""
    [request] = sweep_of_block("simulate", str(file), {}).requests
    chunk = Chunk(request.configuration, [range(games)], 60, games, True, False, time_limit=20)
    bare, seeded, piped = [], [], []
    for _ in range(_TRIES):
        bare.append(_bare_seconds(file, games))
        seeded.append(_bare_seconds(file, games, is_seeded=True))
        began = cpu_time()
        assert play_chunk(chunk).games == games
        piped.append(cpu_time() - began)
    return 100 * min(bare) / min(piped), 100 * min(seeded) / min(piped)


def _in_a_run(file: Path, games: int, folder: Path) -> float:
    """Takes the CPU time of all processes, on all cores, less that of a run a tenth as long."""

    def seconds(seed: int, count: int) -> float:
        dismiss_guards()  # A child's time counts once it has ended.
        began = sum(os.times()[:4])
        parlour.simulate(str(file), games=count, seed=seed, workspace=folder / "results")
        return sum(os.times()[:4]) - began

    seconds(0, 1)
    few, before = games // 10, _bare_seconds(file, games // 10)
    piped = seconds(1, games + few) - seconds(2, few)
    return 100 * 5 * (before + _bare_seconds(file, few)) / piped
