"""The Game, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from parlour.games.contract import (
    Advice,
    Advising,
    Game,
    PolicySource,
    Position,
    Simulation,
    Table,
)
from parlour.games.the_game.options import TheGameRules
from parlour.games.the_game.reporting import TheGameReporting

if TYPE_CHECKING:
    from parlour.games.compiler import Seats, Strategy


class TheGame(TheGameReporting, Simulation[TheGameRules]):
    revision = 1
    rules = TheGameRules
    default_strategy = "best"
    slow_strategies = ("searcher", "searcher_signals")
    columns = ("cards_left",)
    rivals = False
    clears_memory = True
    starter = Path(__file__).with_name("starter.py")
    adviser = "counter_signals"
    company = ("counter_signals",)

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.the_game.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: TheGameRules, key: int, seats: Seats) -> Table:
        from parlour.games.the_game.table import TheGameTable

        return TheGameTable(rules, key, seats)


class TheGameAdvising(Advising[TheGameRules]):
    rules = TheGameRules
    keys = MappingProxyType(
        {
            "hand": "Your cards.",
            "tops": "The two rising piles' tops, then the two falling. Else 1,1,100,100.",
            "played": "The other cards on the piles. 2..20 is a range.",
            "played_this_turn": "While the deck lasts, what your hand lacks. After that, else 0.",
            "hand_sizes": "With no deck: the others' hands, from the next on. Else even.",
            "must_cover": "The burning piles that are due. Else all of them, as a turn begins.",
            "deals": "How many deals to play out for each move. Else what takes a few seconds.",
        }
    )
    example = "players=3 hand=12,19,35,58,71,90 tops=8,22,96,81 played=3,5,15,88,93,99"

    def advise(self, rules: TheGameRules, position: Position, solves: PolicySource) -> Advice:
        from parlour.games.the_game.advice import advise

        return advise(rules, position, solves)


GAME = Game(
    name="the_game",
    title="The Game",
    about="A team plays the cards 2 to 99 on four piles. A perfect game leaves none unplayed.",
    simulation=TheGame(),
    advising=TheGameAdvising(),
)
