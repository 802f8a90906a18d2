"""What the benchmarks share: the unit of time, and the way a figure is reported."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from parlour.games.compiler.seats import Player, Seats
from parlour.games.contract.engine import Table, root_key
from parlour.games.contract.registry import simulation_of

missed: list[str] = []


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The least CPU time over a few tries, which is the one least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def shuffle_seconds() -> float:
    """The unit: what NumPy takes to shuffle one deck of 98 cards."""
    decks = np.tile(np.arange(98, dtype=np.int64), (20_000, 1))
    generator = np.random.default_rng(0)
    return cpu_seconds(lambda: generator.permuted(decks, axis=1), repeats=9) / len(decks)


def table_for(game: str, strategy: str, **options: Any) -> Table:
    simulation = simulation_of(game)
    rules, player = simulation.rules(**options), Player(strategy, simulation.strategies()[strategy])
    if player.strategy.takes_weights:
        shipped = simulation.learning().shipped[simulation.learning().shipped_for(rules)]
        player = replace(player, weights=np.frombuffer(shipped.read_bytes(), np.float32))
    return simulation.table(rules, root_key(game, 0), Seats([player] * rules.seat_count))


def game_seconds(game: str, strategy: str, games: int, **options: Any) -> float:
    """The CPU time of one game on one core, without compilation."""
    table = table_for(game, strategy, **options)
    cursor = np.zeros(1, np.int64)
    table.play(0, 1, cursor)
    return cpu_seconds(lambda: table.play(0, games, cursor)) / games


def report(
    name: str, value: float, unit: str, *, most: float | None = None, least: float | None = None
) -> None:
    target = f"at most {most:g}" if most is not None else ""
    target = f"at least {least:g}" if least is not None else target
    met = (most is None or value <= most) and (least is None or value >= least)
    if not met:
        missed.append(name)
    print(f"{name:<58}{value:>10.4g} {unit:<9}{target}{'' if met else '  MISSED'}", flush=True)
