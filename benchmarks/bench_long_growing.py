"""How much sooner than the latest release `growing` solves five dice each, by CPU time.

Two solves run at a time, each in a process of its own on one core, so both sides have a busy
neighbour. The release's solve of Perudo is the longest, and begins first.
"""

from concurrent.futures import ThreadPoolExecutor

from bench_release import RELEASE, release_settings
from measuring import report
from solving import report_solve, solved

CASES = {
    "Perudo": {"wild": "ones", "bidding": "perudo", "target": 0.012},
    "plain dice": {"target": 0.004},
}


def main() -> None:
    with release_settings() as release, ThreadPoolExecutor(2) as pool:
        sides = (release, {})
        list(pool.map(lambda side: solved("liars_dice", side, algorithm="growing"), sides))
        solves = [
            [
                pool.submit(solved, "liars_dice", side, dice=5, iterations="unlimited", **keys)
                for keys in CASES.values()
            ]
            for side in sides
        ]
        old, new = ([solve.result() for solve in side] for side in solves)
    for (name, keys), then, now in zip(CASES.items(), old, new, strict=True):
        for side, result in ((RELEASE, then), ("today", now)):
            report(f"{name}, {side}: peak memory", result.peak_megabytes, "MB")
            report_solve(result.row, keys["target"])
            report("  stored solution", result.stored_megabytes, "MB")
        report(f"{name}: solving", then.row.seconds / now.row.seconds, "times as soon", least=2)
        whole = then.process_seconds / now.process_seconds
        report(f"{name}: the whole command", whole, "times as soon", least=2)
