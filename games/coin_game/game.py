"""The coin game, as the rest of Parlour sees it: a round to solve, and Spoof to simulate."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from parlour.games.coin_game.options import CoinRules, SpoofRules
from parlour.games.coin_game.reporting import SpoofReporting
from parlour.games.coin_game.solving import CoinSolving, rounds_of
from parlour.games.contract import (
    Advice,
    Advising,
    Game,
    LogitPolicy,
    PolicySource,
    Position,
    Simulation,
    Table,
)

if TYPE_CHECKING:
    from parlour.games.compiler import PolicyTables, Seats, Strategy


class Spoof(SpoofReporting, Simulation[SpoofRules]):
    revision = 1
    rules = SpoofRules
    default_strategy = "reader"
    rivals = True
    columns = ("loser", "rounds", "lost")
    clears_memory = True
    starter = Path(__file__).with_name("starter.py")
    adviser = "reader"
    company = ("reader", "likeliest")

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.coin_game.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: SpoofRules, key: int, seats: Seats) -> Table:
        from parlour.games.coin_game.table import SpoofTable

        return SpoofTable(rules, key, seats)

    def solved_rounds(self, rules: SpoofRules) -> list[CoinRules]:
        return rounds_of(rules)

    def policy_tables(self, policies: Mapping[CoinRules, LogitPolicy]) -> PolicyTables:
        from parlour.games.coin_game.solved_bot import policy_tables_of

        return policy_tables_of(policies)


class SpoofAdvising(Advising[SpoofRules]):
    rules = SpoofRules
    keys = MappingProxyType(
        {
            "hand": "The coins that you hid. Without it, the advice is on how many to hide.",
            "guesses": "This round's guesses so far, in order.",
            "place": "When hiding: how many will guess before you.",
        }
    )
    example = "players=4 hand=2 guesses=5,7"

    def advise(self, rules: SpoofRules, position: Position, solves: PolicySource) -> Advice:
        from parlour.games.coin_game.advice import advise

        return advise(rules, position, solves)


GAME = Game(
    name="coin_game",
    title="The coin game",
    about="Rivals hide coins and guess the total. In Spoof a right guess drops out, and the "
    "last one loses.",
    other_names=("spoof",),
    simulation=Spoof(),
    advising=SpoofAdvising(),
    solving=CoinSolving(),
    plays_one_round=True,
)
