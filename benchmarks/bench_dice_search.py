"""The CPU time of a game of `searcher` at Perudo, and how long the review of a whole game takes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from commands import parlour, quickest, scratch
from measuring import cpu_seconds, report

from parlour import start
from parlour.advice import WorkspacePolicies
from parlour.games.compiler import Player, Seats
from parlour.games.contract import root_key, simulation_of

GAME, GAMES, NAMES = "liars_dice", 40, ("Ann", "Bob", "Cy", "Di")


def seats_of(*names: str) -> Seats:
    policies = WorkspacePolicies(GAME, None, may_wait=False)
    net = policies.trained(start("perudo", seed=1).rules, may_train=False).player
    strategies = simulation_of(GAME).strategies()
    return Seats([replace(Player(n, strategies[n]), weights=net.weights) for n in names])


def seconds_a_game(rival: str) -> float:
    rules, cursor = start("perudo", seed=1).rules, np.zeros(1, np.int64)
    table = simulation_of(GAME).table(rules, root_key(GAME, 0), seats_of("searcher", *[rival] * 3))
    table.play(0, 1, cursor)
    return cpu_seconds(lambda: table.play(0, GAMES, cursor), repeats=1) / GAMES


def whole_record() -> str:
    """Writes down a game among four of `learned`, with every hand."""
    state, seats = start("perudo", seed=1), seats_of(*["learned"] * 4)
    events = list(state.opening)
    while state.mover is not None:
        events += state.play(state.ask(seats))
    return simulation_of(GAME).record_format().written(state.rules, NAMES, events)


def main() -> None:
    with scratch():
        for rival in ("profiler", "learned"):
            report(
                f"Perudo, searcher against three of {rival}", seconds_a_game(rival), "s", most=0.2
            )
        Path("game.txt").write_text(whole_record())
        parlour(*(command := ("review", "perudo", "game.txt")))  # Compiles, and solves.
        report("parlour review of a whole game of four", quickest(*command), "s", most=15)
