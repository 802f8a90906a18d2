"""What the logit solver takes to its targets on one core, over all its paths, and Gambit's."""

from measuring import report
from peers import gambit_logit_solve, layout_of
from solving import report_solve, solved

# Players, coins, target, the most CPU seconds, and the seeds to try.
TARGETS = [
    (3, 3, 1e-5, 2, 3),
    (4, 3, 3e-4, 15, 3),
    (5, 3, 1e-3, 120, 2),
    (6, 2, 1e-3, 120, 2),
    (6, 3, 5e-3, 900, 1),
]


def main() -> None:
    solved("coin_game", players=2)  # Compiles.
    for coins in (1, 2):
        beside_gambit(players=3, coins=coins)
    for players, coins, target, seconds, seeds in TARGETS:
        for seed in range(seeds):
            measure(target, seconds, players=players, coins=coins, seed=seed)


def beside_gambit(**keys: int) -> None:
    theirs, nash_conv = gambit_logit_solve(layout_of("coin_game", **keys))
    row = solved("coin_game", target=f"{nash_conv:.9f}", algorithm="logit", **keys).row
    report(f"{row.label}: Gambit's CPU time to {nash_conv:.2g}", theirs, "s")
    report_solve(row, nash_conv)
    report("  speed-up", theirs / row.seconds, "x")


def measure(target: float, seconds: float | None, **keys: object) -> None:
    result = solved("coin_game", target=target, **keys)
    report(f"{result.row.label} to {target:g}: peak memory", result.peak_megabytes, "MB", most=2000)
    report_solve(result.row, target if seconds else None, seconds)
    report("  CPU time of the whole command", result.process_seconds, "s")
