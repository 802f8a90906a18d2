"""Shut the Box, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from parlour.games.contract import (
    Advice,
    Advising,
    Card,
    Game,
    PolicySource,
    Position,
    Simulation,
    Table,
)
from parlour.games.shut_the_box.options import MOST_TILES, ShutTheBoxRules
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
    adviser = "optimal_score"

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.shut_the_box.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: ShutTheBoxRules, key: int, seats: Seats) -> Table:
        from parlour.games.shut_the_box.table import ShutTheBoxTable

        return ShutTheBoxTable(rules, key, seats)

    def card(self, rules: ShutTheBoxRules) -> Card:
        from parlour.games.shut_the_box.card import card_for

        return card_for(rules)


class BoxAdvising(Advising[ShutTheBoxRules]):
    rules = ShutTheBoxRules
    keys = MappingProxyType(
        {
            "open": "The open tiles. Else all.",
            "roll": "The sum rolled. Without it, the advice is on one die or two.",
        }
    )
    example = "open=1,2,3,5,7,8 roll=8"

    def implied(self, position: Position) -> Mapping[str, int]:
        """A tile above 9 means a box of 10 or 12."""
        highest = max(position.numbers("open", 1, MOST_TILES), default=0)
        return {"tiles": 12 if highest == 11 else max(9, highest)}

    def advise(self, rules: ShutTheBoxRules, position: Position, solves: PolicySource) -> Advice:
        from parlour.games.shut_the_box.advice import advise

        return advise(rules, position, solves)


GAME = Game(
    name="shut_the_box",
    title="Shut the Box",
    about="One player rolls dice and shuts tiles that add up to each roll, for the lowest score.",
    simulation=ShutTheBox(),
    advising=BoxAdvising(),
)
