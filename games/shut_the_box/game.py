"""Shut the Box, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from parlour.base import spaced
from parlour.games.contract import Advice, Advising, Card, Game, GameState, PolicySource, Position
from parlour.games.contract import Simulation, Table, Words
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

    def start(self, rules: ShutTheBoxRules, key: int, game_index: int) -> GameState:
        from parlour.games.shut_the_box.state import BoxState

        return BoxState(rules, key, game_index)

    def metrics(self, state: Any, names: Sequence[str]) -> Mapping[str, int]:
        return {**state.result(), **state.turn_metrics()}

    def forfeited(
        self, rules: ShutTheBoxRules, names: Sequence[str], out: Sequence[int], metrics: Any
    ) -> Mapping[str, int]:
        """No tile has been shut."""
        return self.metrics(self.start(rules, 0, 0), names)

    def exact_optimum(self, rules: ShutTheBoxRules) -> Mapping[str, Mapping[int, float]]:
        from parlour.games.shut_the_box.table import optimum

        return optimum(rules)

    def words(self, rules: ShutTheBoxRules, names: Sequence[str], person: int | None) -> Words[Any]:
        from parlour.games.shut_the_box.words import BoxWords

        return BoxWords(rules, names, person)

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
    judged_by = "mean_score"
    higher_is_better = False
    slight_loss, grave_loss = 0.005, 3.0
    loss_method = "A loss is the points that a move adds to the expected score. It is exact."

    def implied(self, position: Position) -> Mapping[str, int]:
        """A tile above 9 means a box of 10 or 12."""
        highest = max(position.numbers("open", 1, MOST_TILES), default=0)
        return {"tiles": 12 if highest == 11 else max(9, highest)}

    def state_of(self, rules: ShutTheBoxRules, position: Position) -> GameState:
        from parlour.games.shut_the_box.advice import state_of

        return state_of(rules, position)

    def advice_on(self, state: Any, solves: PolicySource, *, is_hurried: bool = False) -> Advice:
        from parlour.games.shut_the_box.advice import advice_on

        return advice_on(state)

    def situation(self, state: GameState) -> dict[str, Any]:
        view = state.view(0)
        return {"open": spaced(view["open"]), "roll": view["roll"]}


GAME = Game(
    name="shut_the_box",
    title="Shut the Box",
    about="One player rolls dice and shuts tiles that add up to each roll, for the lowest score.",
    simulation=ShutTheBox(),
    advising=BoxAdvising(),
)
