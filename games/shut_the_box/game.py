"""Shut the Box, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.games.contract import Game, Hosting, Narrator, Simulation, Sitting, Table
from parlour.games.shut_the_box.options import ShutTheBoxRules
from parlour.games.shut_the_box.reporting import ShutTheBoxReporting

if TYPE_CHECKING:
    from parlour.games.compiler import Seats, Strategy


class ShutTheBox(ShutTheBoxReporting, Simulation[ShutTheBoxRules]):
    revision = 1
    rules = ShutTheBoxRules
    default_strategy = "greedy"
    columns = ("score", "turns", "low_history", "high_history")
    uncounted = ("low_history", "high_history")
    has_exact = True
    starter = Path(__file__).with_name("starter.py")
    hosting = Hosting(adviser="optimal_score")

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.shut_the_box.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: ShutTheBoxRules, key: int, seats: Seats) -> Table:
        from parlour.games.shut_the_box.table import ShutTheBoxTable

        return ShutTheBoxTable(rules, key, seats)

    def narrator(self, sitting: Sitting[ShutTheBoxRules]) -> Narrator[ShutTheBoxRules]:
        from parlour.games.shut_the_box.terminal import ShutTheBoxNarrator

        return ShutTheBoxNarrator(sitting)


GAME = Game(
    name="shut_the_box",
    title="Shut the Box",
    about="One player rolls dice and shuts tiles that add up to each roll, for the lowest score.",
    simulation=ShutTheBox(),
)
