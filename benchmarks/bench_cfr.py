"""The solver beside OpenSpiel's C++ CFR+, and the time that `auto` takes to its targets."""

import tempfile
import time
from collections.abc import Iterator
from itertools import count
from typing import Any

import pyspiel
from measuring import cpu_seconds, report
from solving import report_solve

import parlour
from parlour.games.contract.layout import Layout
from parlour.games.contract.registry import solving_of
from parlour.games.contract.round import Round
from parlour.games.trees import build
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


def main() -> None:
    dice, coins = layout_of("liars_dice", wild="highest"), layout_of("coin_game")
    beside_open_spiel("one die against one", dice, 2000, pyspiel.load_game("liars_dice"), 300)
    beside_open_spiel("coins 3 x 3", coins, 20_000, pyspiel.load_efg_game(as_efg(coins)), 1000)
    leduc = layout_of("leduc_poker")
    beside_open_spiel("Leduc poker", leduc, 20_000, pyspiel.load_game("leduc_poker"), 300)
    with tempfile.TemporaryDirectory() as folder:
        parlour.solve("kuhn_poker", workspace=folder)  # Loads all that a solve needs.
        for name, game, keys, target, most in TIMED:
            start = time.perf_counter()
            row = parlour.solve(game, target=target, workers=2, workspace=folder, **keys).iloc[0]
            report(f"auto, {name}: elapsed", time.perf_counter() - start, "s", most=most)
            report_solve(row, target)


def layout_of(game: str, **options: Any) -> Layout[Any]:
    solving = solving_of(game)
    return solving.layout(solving.rules(**options))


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


def as_efg(layout: Layout[Any]) -> str:
    """A game with chosen hands, as Gambit's text."""
    infosets: list[dict[str, int]] = [{} for _ in layout.hands]
    outcomes = count(1)

    def lines(play: Round) -> Iterator[str]:
        if play.over:
            yield f't "" {next(outcomes)} "" {{ {" ".join(map(str, play.payoffs))} }}'
            return
        own = infosets[play.player]
        number = own.setdefault(play.infoset, len(own) + 1)
        actions = " ".join(f'"{action}"' for action in play.actions)
        yield f'p "" {play.player + 1} {number} "{play.player}:{play.infoset}" {{ {actions} }} 0'
        for action in play.actions:
            yield from lines(play.after(action))

    players = " ".join(f'"{player}"' for player in range(len(layout.hands)))
    return "\n".join([f'EFG 2 R "game" {{ {players} }}', *lines(Round(layout)), ""])
