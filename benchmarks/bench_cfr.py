"""CFR beside OpenSpiel's and LiteEFG's, and the time that `auto` takes to its targets."""

import tempfile
import time
from typing import Any

import pyspiel
from measuring import cpu_seconds, report
from peers import LITE_EFG, Solve, as_efg, layout_of, lite_efg_solve
from solving import report_solve

import parlour
from parlour.games.contract.layout import Layout
from parlour.games.trees import Model, build
from parlour.tasks.solving.full_tree.best_response import in_proportion, judge
from parlour.tasks.solving.full_tree.regret_updates import iterate
from parlour.tasks.solving.full_tree.search_slice import first_tables
from parlour.tasks.solving.full_tree.tree_walk import scratch_for
from parlour.tasks.solving.solvers import SOLVERS

# Name, game, keys, target, and the most seconds on two cores.
TIMED = [
    ("one die against one", "liars_dice", {}, 1e-4, 3),
    ("one die against one, wild", "liars_dice", {"wild": "highest"}, 1e-4, 3),
    ("coins 3 x 3, zero sum", "coin_game", {"payoff": "zero_sum"}, 1e-4, 60),
]
LEDUC = "leduc_poker(suit_isomorphism=True)"  # Parlour does not tell suits apart either.
# Name, game, the same in OpenSpiel, and the NashConv to reach: ten times that for plain CFR.
POKER = [
    ("Kuhn poker", "kuhn_poker", "kuhn_poker", 1e-5),
    ("Leduc poker", "leduc_poker", LEDUC, 1e-3),
]


def main() -> None:
    dice, coins = layout_of("liars_dice", wild="highest"), layout_of("coin_game")
    beside_open_spiel("one die against one", dice, 2000, pyspiel.load_game("liars_dice"), 300)
    beside_open_spiel("coins 3 x 3", coins, 20_000, pyspiel.load_efg_game(as_efg(coins)), 1000)
    leduc = layout_of("leduc_poker")
    beside_open_spiel("Leduc poker", leduc, 20_000, pyspiel.load_game(LEDUC), 200)
    for name, game, theirs, target in POKER:
        for solver in LITE_EFG:
            own_target = 10 * target if solver == "cfr" else target
            beside_lite_efg(
                name, build(layout_of(game)), pyspiel.load_game(theirs), solver, own_target
            )
    with tempfile.TemporaryDirectory() as folder:
        parlour.solve("kuhn_poker", workspace=folder)  # Loads all that a solve needs.
        for name, game, keys, target, most in TIMED:
            start = time.perf_counter()
            row = parlour.solve(game, target=target, workers=2, workspace=folder, **keys).iloc[0]
            report(f"auto, {name}: elapsed", time.perf_counter() - start, "s", most=most)
            report_solve(row, target)


def beside_open_spiel(
    name: str, layout: Layout[Any], iterations: int, game: Any, least: int
) -> None:
    model, method = build(layout), SOLVERS["cfr_plus"].method
    scratch = scratch_for(model)

    def run(until: int) -> None:
        iterate(model.tree, scratch, method, first_tables(model, method), 0, until)

    run(1)
    ours = cpu_seconds(lambda: run(iterations), repeats=3) / iterations
    solver = pyspiel.CFRPlusSolver(game)
    theirs = cpu_seconds(lambda: [solver.evaluate_and_update_policy() for _ in range(10)], 3) / 10
    report(f"CFR+, {name}: an iteration", ours * 1e6, "µs")
    report("  OpenSpiel's", theirs * 1e6, "µs")
    report(f"  speed-up on {name}", theirs / ours, "x", least=least)


def beside_lite_efg(name: str, model: Model, game: Any, solver: str, target: float) -> None:
    ours = min(to_target(own_solve(model, solver), target) for _ in range(3))
    theirs = min(to_target(lite_efg_solve(game, solver), target) for _ in range(3))
    for whose, (seconds, iterations) in [(f"{solver}, {name}", ours), ("  LiteEFG's", theirs)]:
        report(f"{whose}: {iterations:,} iterations to {target:g}", seconds * 1e3, "ms")
    sooner = theirs[0] / ours[0]
    report("  speed-up of an iteration", sooner * ours[1] / theirs[1], "x", least=1)
    report("  speed-up to that NashConv", sooner, "x", least=1)


def own_solve(model: Model, solver: str) -> Solve:
    tree, method, scratch = model.tree, SOLVERS[solver].method, scratch_for(model)
    tables = first_tables(model, method)
    iterate(tree, scratch, method, tables, 0, 0)  # Compiles.
    return Solve(
        lambda done, until: iterate(tree, scratch, method, tables, done, until),
        lambda: judge(tree, scratch, in_proportion(tree, tables.average)).nash_conv,
    )


def to_target(solve: Solve, target: float) -> tuple[float, int]:
    """Gives the CPU time and the iterations to a NashConv. Checking, 10% apart, is not timed."""
    seconds, done = 0.0, 0
    while not done or solve.nash_conv() > target:
        until, start = done + max(10, done // 10), time.process_time()
        solve.iterate(done, until)
        seconds, done = seconds + time.process_time() - start, until
    return seconds, done
