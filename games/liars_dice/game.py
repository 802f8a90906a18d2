"""Liar's Dice, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from parlour.games.contract import (
    Advice,
    Advising,
    Card,
    Exploiting,
    Game,
    Ints,
    Learning,
    PolicySource,
    PolicyTree,
    Position,
    Simulation,
    Table,
)
from parlour.games.liars_dice.learning import DiceLearning
from parlour.games.liars_dice.options import MOST_DICE, LiarsDiceRules, perudo_options
from parlour.games.liars_dice.reporting import LiarsDiceReporting
from parlour.games.liars_dice.solving import DuelRules, DuelSolving, rounds_of

if TYPE_CHECKING:
    from parlour.games.compiler import PolicyTables, Seats, Strategy


class LiarsDice(LiarsDiceReporting, Simulation[LiarsDiceRules]):
    revision = 1
    rules = LiarsDiceRules
    default_strategy = "inference"
    rivals = True
    columns = ("winner", "rounds", "won")
    clears_memory = True
    starter = Path(__file__).with_name("starter.py")
    adviser = "reader"
    company = ("learned",)

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.liars_dice.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: LiarsDiceRules, key: int, seats: Seats) -> Table:
        from parlour.games.liars_dice.table import LiarsDiceTable

        return LiarsDiceTable(rules, key, seats)

    def solved_rounds(self, rules: LiarsDiceRules) -> list[DuelRules]:
        return rounds_of(rules)

    def policy_tables(self, policies: Mapping[DuelRules, Sequence[PolicyTree]]) -> PolicyTables:
        from parlour.games.liars_dice.policy_tables import policy_tables_of

        return policy_tables_of(policies)

    def exploiting(self) -> Exploiting[LiarsDiceRules]:
        from parlour.games.liars_dice.exploiting import LiarsDiceExploiting

        return LiarsDiceExploiting()

    def learning(self) -> Learning[LiarsDiceRules]:
        return DiceLearning()

    def card(self, rules: LiarsDiceRules) -> Card:
        from parlour.games.liars_dice.card import card_for

        return card_for(rules, DiceLearning().shipped_for(rules) is not None)


class DiceAdvising(Advising[LiarsDiceRules]):
    rules = LiarsDiceRules
    keys = MappingProxyType(
        {
            "hand": "Your dice.",
            "dice_left": "How many dice each player has: you first, and then in the order of play.",
            "bids": "This round's bids so far, in order.",
            "palifico_round": "Whether this is a palifico round.",
            "against": "A bot that your rivals play like, to be made the most of.",
        }
    )
    example = "hand=2,2,5,6,6 dice_left=5,4 bids=2x3,3x6"

    def implied(self, position: Position) -> Mapping[str, int]:
        dice_left = position.numbers("dice_left", 0, MOST_DICE)
        return {"players": max(2, len(dice_left)), "dice": max(5, *dice_left)} if dice_left else {}

    def advise(self, rules: LiarsDiceRules, position: Position, solves: PolicySource) -> Advice:
        from parlour.games.liars_dice.advice import advise

        return advise(rules, position, solves)

    def advise_against(
        self, rules: LiarsDiceRules, position: Position, seats: Seats, cursor: Ints
    ) -> Advice:
        from parlour.games.liars_dice.advice import advise_against

        return advise_against(rules, position, seats, cursor)


GAME = Game(
    name="liars_dice",
    title="Liar's Dice",
    about="Rivals bid on what all their hidden dice show, until one calls. Whoever is wrong "
    "loses a die.",
    presets={"perudo": perudo_options},
    preset_titles={"perudo": "Perudo"},
    simulation=LiarsDice(),
    advising=DiceAdvising(),
    solving=DuelSolving(),
)
