"""Shut the Box, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.games._contract import Figure, Game, Simulation, Table
from parlour.games._hosting import Hosting, Narrator, Sitting
from parlour.games.shut_the_box._charts import CHARTS
from parlour.games.shut_the_box._rules import ShutTheBoxRules
from parlour.games.shut_the_box._sql import GAMES, PRINTOUTS, SUMMARY

if TYPE_CHECKING:
    from parlour.games._seats import Seats
    from parlour.games._strategy import Strategy


class ShutTheBox(Simulation[ShutTheBoxRules]):
    revision = 1
    rules = ShutTheBoxRules
    default_strategy = "greedy"
    columns = ("score", "turns", "low_history", "high_history")
    uncounted = ("low_history", "high_history")
    has_exact = True
    figures = (
        Figure(
            name="mean_score",
            metric="score",
            comment="Mean sum of the tiles left open.",
            higher_is_better=False,
            verdict="leaves {amount} {more} points open",
        ),
        Figure(
            name="shut_pct",
            metric="score",
            within=(0, 0),
            comment="Percentage of games in which every tile was shut.",
            higher_is_better=True,
            verdict="shuts the box {amount} percentage points {more} often",
            more=("more", "less"),
        ),
        Figure(
            name="mean_turns",
            metric="turns",
            comment="Mean turns on which tiles were shut.",
            higher_is_better=True,
            verdict="lasts {amount} {more} turns",
        ),
    )
    starter = Path(__file__).with_name("_starter.py")
    summary = SUMMARY
    games_view = GAMES
    printouts = PRINTOUTS
    charts = CHARTS
    hosting = Hosting(adviser="optimal_score")

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.shut_the_box._strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: ShutTheBoxRules, key: int, seats: Seats) -> Table:
        from parlour.games.shut_the_box._table import ShutTheBoxTable

        return ShutTheBoxTable(rules, key, seats)

    def narrator(self, sitting: Sitting[ShutTheBoxRules]) -> Narrator[ShutTheBoxRules]:
        from parlour.games.shut_the_box._narrator import ShutTheBoxNarrator

        return ShutTheBoxNarrator(sitting)


GAME = Game(name="shut_the_box", title="Shut the Box", simulation=ShutTheBox())
