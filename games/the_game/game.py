"""The Game, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.games.contract import Game, Hosting, Narrator, Simulation, Sitting, Table
from parlour.games.the_game.options import TheGameRules
from parlour.games.the_game.reporting import TheGameReporting

if TYPE_CHECKING:
    from parlour.games.compiler import Seats, Strategy


class TheGame(TheGameReporting, Simulation[TheGameRules]):
    revision = 1
    rules = TheGameRules
    default_strategy = "best"
    columns = ("cards_left",)
    rivals = False
    clears_memory = True
    starter = Path(__file__).with_name("starter.py")
    hosting = Hosting(adviser="best_full_signals", company=("best_full_signals",))

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.the_game.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: TheGameRules, key: int, seats: Seats) -> Table:
        from parlour.games.the_game.table import TheGameTable

        return TheGameTable(rules, key, seats)

    def narrator(self, sitting: Sitting[TheGameRules]) -> Narrator[TheGameRules]:
        from parlour.games.the_game.terminal import TheGameNarrator

        return TheGameNarrator(sitting)


GAME = Game(
    name="the_game",
    title="The Game",
    about="A team plays the cards 2 to 99 on two rising and two falling piles, and leaves as "
    "few as it can.",
    simulation=TheGame(),
)
