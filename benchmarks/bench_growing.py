"""What the growing solver takes to its targets on one core, and that its loops are vectors."""

import math
import re
from pathlib import Path

import commands
import numpy as np
from commands import scratch
from measuring import cpu_seconds, report, shuffle_seconds
from numba import njit
from solving import report_solve, solved

import parlour
from parlour.games.liars_dice.solving import DuelLayout, DuelRules
from parlour.tasks.solving.growing.bets import board_of
from parlour.tasks.solving.growing.defence import Defence
from parlour.tasks.solving.growing.edges import stack_for
from parlour.tasks.solving.growing.growth import Growth
from parlour.tasks.solving.growing.regret_updates import Step, update

# Dice each, target, the most CPU seconds where a shuffle takes 1 µs, and the most MB.
TARGETS = [(2, 2e-4, 5, None), (3, 0.005, 30, None), (5, 0.05, 120, 1500), (5, 0.01, 1800, 4000)]


def main() -> None:
    solved("liars_dice", algorithm="growing")  # Compiles.
    report("a shuffle", shuffle_seconds() * 1e6, "µs")
    for dice, target, seconds, megabytes in TARGETS:
        measure(target, seconds, megabytes, dice=dice)
    report("share of an iteration's float32 code that is vector", vector_share(), "", least=0.8)
    report("an iteration, against two sweeps of its regrets", time_in_sweeps(), "times")
    report(
        "Perudo for 1,400 iterations, two workers against one",
        speed_up(),
        "times",
        least=1.6,
    )


def speed_up() -> float:
    """Of the whole `parlour run`, on Dask, by the clock."""
    seconds, proved = [], []
    for workers in (1, 2):
        with scratch():
            keys = ['game = "liars_dice"', "dice = 5", "target = 0", "iterations = 1400"]
            keys += ['wild = "ones"', 'bidding = "perudo"']
            Path("sweep.toml").write_text("\n".join(["[[solve]]", *keys]))
            seconds.append(commands.parlour("run", "sweep.toml", f"--workers={workers}").seconds)
            proved.append(parlour.sql("FROM solve_summary", workspace="results").nash_conv[0])
    assert proved[0] == proved[1]
    return seconds[0] / seconds[1]


def measure(target: float, seconds: float, megabytes: int | None, **rules: object) -> None:
    result = solved("liars_dice", target=target, iterations="unlimited", **rules)
    name = f"{result.row.label} to {target:g}"
    report(f"{name}: peak memory", result.peak_megabytes, "MB", most=megabytes)
    report_solve(result.row, target, round(seconds * shuffle_seconds() * 1e6, 1))
    report("  CPU time of the whole command", result.process_seconds, "s")
    report("  stored solution", result.stored_megabytes, "MB", most=300)
    report("  value_low", result.row.value_low, "")
    report("  value_high", result.row.value_high, "")


def time_in_sweeps() -> float:
    """Against NumPy's reading a large tree's regrets and then rewriting them."""
    bets, growth = board_of(DuelLayout(DuelRules(dice=5))).bets, Growth()
    singles = bets.in_singles()
    while growth.iterations < 800:
        growth.step(bets, singles, math.inf)
    defence = growth.defences[1]
    regrets = defence.tables.regrets
    sweeps = cpu_seconds(lambda: (regrets.max(), np.multiply(regrets, 1, out=regrets)))
    return cpu_seconds(lambda: [defence.iterate(singles, 801 + n) for n in range(4)]) / 4 / sweeps


def vector_share() -> float:
    """Of the instructions that add, subtract, multiply or divide, on x86 or Arm."""
    bets, defence = board_of(DuelLayout(DuelRules())).bets.in_singles(), Defence(0)
    defence.iterate(bets, 1)
    uncached = njit(update.py_func)
    uncached(bets, defence.edges, defence.tables, stack_for(bets), Step(0, 1.0, explores=True))
    [assembly] = uncached.inspect_asm().values()
    vector = re.findall(r"(?:add|sub|mul|div)(?:ps|\s+v\d+\.4s)\b", assembly)
    scalar = re.findall(r"(?:add|sub|mul|div)(?:ss|\s+s\d+)\b", assembly)
    return len(vector) / (len(vector) + len(scalar))
