"""The coin game, as the rest of Parlour sees it: a round to solve, and Spoof to simulate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from parlour.base import spaced
from parlour.games.coin_game.options import CoinRules, SpoofRules
from parlour.games.coin_game.reporting import SpoofReporting
from parlour.games.coin_game.solving import CoinSolving, rounds_of
from parlour.games.coin_game.words import SpoofWords
from parlour.games.contract import Advice, Advising, Game, GameState, LogitPolicy, PolicySource
from parlour.games.contract import Position, Round, Simulation, SolvedPolicy, Table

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
    company = ("reader", "likeliest")
    levels = ("random", "likeliest", "reader")

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.coin_game.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: SpoofRules, key: int, seats: Seats) -> Table:
        from parlour.games.coin_game.table import SpoofTable

        return SpoofTable(rules, key, seats)

    def start(self, rules: SpoofRules, key: int, game_index: int) -> GameState:
        from parlour.games.coin_game.state import SpoofState

        return SpoofState(rules, key, game_index)

    def metrics(self, state: GameState, names: Sequence[str]) -> Mapping[str, int]:
        result = state.result()
        return {**result, "lost": int(names[result["loser"]] == names[0])}

    def words(self, rules: SpoofRules, names: Sequence[str], person: int | None) -> SpoofWords:
        return SpoofWords(rules, names, person)

    def solved_rounds(self, rules: SpoofRules) -> list[CoinRules]:
        return rounds_of(rules)

    def policy_tables(self, policies: Mapping[CoinRules, LogitPolicy]) -> PolicyTables:
        from parlour.games.coin_game.strategies import policy_tables_of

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
    judged_by = "win_pct"
    slight_loss, grave_loss = 1.0, 10.0
    unshown = ()
    loss_method = (
        "A loss is how much likelier the best move was to win its round, in percentage points: by "
        "the round's solve, or else by the reading of the strategy reader, which is no solve."
    )

    def state_of(self, rules: SpoofRules, position: Position) -> GameState:
        from parlour.games.coin_game.advice import state_of

        return state_of(rules, position)

    def advice_on(
        self, state: GameState, solves: PolicySource, *, is_hurried: bool = False
    ) -> Advice:
        from parlour.games.coin_game.advice import advice_on

        return advice_on(state, solves)

    def values_in_round(
        self, rules: CoinRules, round_: Round, solved: SolvedPolicy
    ) -> Mapping[str, float] | None:
        from parlour.games.coin_game.advice import solved_turn

        if not solved.logit:
            return None
        hand = None if round_.is_choosing else round_.deal[round_.player]
        guesses = [int(move.name) for move in round_.history]
        _, wins = solved_turn(solved.logit, round_.player, hand, guesses)
        return dict(zip(round_.actions, wins.tolist(), strict=True))

    def situation(self, state: GameState) -> dict[str, Any]:
        seen = state.view(state.mover or 0)
        facts = {"hand": seen["hand"], "guesses": spaced(seen["guesses"])}
        return {"round": len(seen["earlier_rounds"]) + 1, **facts}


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
