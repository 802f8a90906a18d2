"""Liar's Dice, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil, floor
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from parlour.games.contract import Advice, Advising, Card, Exploiting, Game, GameState, Ints
from parlour.games.contract import Learning, Phrasebook, PlayedRounds, PolicySource, PolicyTree
from parlour.games.contract import Position, RecordFormat, Round, Simulation, Size, SolvedPolicy
from parlour.games.contract import Solving, Table, Words
from parlour.games.liars_dice import rules as rulebook, solving, words
from parlour.games.liars_dice.learning import DiceLearning
from parlour.games.liars_dice.results import LiarsDiceReporting
from parlour.games.liars_dice.rules import MOST_DICE, LiarsDiceRules, perudo_options
from parlour.games.liars_dice.solving import MATCH_CHARTS, MATCHES, WHOLE_GAMES, DuelLayout
from parlour.games.liars_dice.solving import DuelRules, rounds_of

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
    levels = ("personality", "reader", "searcher")
    slow_strategies = ("searcher",)

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.liars_dice.strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: LiarsDiceRules, key: int, seats: Seats) -> Table:
        return rulebook.LiarsDiceTable(rules, key, seats)

    def start(self, rules: LiarsDiceRules, key: int, game_index: int) -> GameState:
        return rulebook.DiceState(rules, key, game_index)

    def metrics(self, state: GameState, names: Sequence[str]) -> Mapping[str, int]:
        return rulebook.metrics_of_state(state, names)

    def words(
        self, rules: LiarsDiceRules, names: Sequence[str], person: int | None
    ) -> Words[LiarsDiceRules]:
        return words.DiceWords(rules, names, person)

    def record_format(self) -> RecordFormat[LiarsDiceRules]:
        return words.DiceRecords()

    def solved_rounds(self, rules: LiarsDiceRules) -> list[DuelRules]:
        return rounds_of(rules)

    def rounds_played_by(self, strategy: str, rules: LiarsDiceRules) -> PlayedRounds:
        if strategy == "searcher":
            return solving.endgames_of(rules)
        return super().rounds_played_by(strategy, rules)

    def policy_tables(self, policies: Mapping[DuelRules, Sequence[PolicyTree]]) -> PolicyTables:
        return solving.policy_tables_of(policies)

    def exploiting(self) -> Exploiting[LiarsDiceRules]:
        from parlour.games.liars_dice.search import LiarsDiceExploiting

        return LiarsDiceExploiting()

    def learning(self) -> Learning[LiarsDiceRules]:
        return DiceLearning()

    def card(self, rules: LiarsDiceRules) -> Card:
        from parlour.games.liars_dice.bots import card_for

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
    slight_loss, grave_loss = 0.15, 0.4
    """A smaller loss is within what the models of the rivals can get wrong."""
    loss_method = (
        "A loss is in dice: how much more the advised play could be expected to gain on a rival, "
        "by what the player could know. It is estimated by playing the round out against models "
        f"of the rivals. A mistake loses {slight_loss} or more, and a blunder {grave_loss}, beyond "
        "the noise of that estimate, and would lose as much against strangers."
    )
    unshown = ("true_pct", "read_pct", "risk_pct", "best_risk_pct", "basis")

    def implied(self, position: Position) -> Mapping[str, int]:
        dice_left = words.dice_left_in(position, MOST_DICE)
        return {"players": max(2, len(dice_left)), "dice": max(5, *dice_left)} if dice_left else {}

    def state_of(self, rules: LiarsDiceRules, position: Position) -> GameState:
        return words.state_of(rules, position)

    def advice_on(self, state: Any, solves: PolicySource, *, is_hurried: bool = False) -> Advice:
        from parlour.games.liars_dice.search import advice_on

        return advice_on(state, solves, is_hurried=is_hurried)

    def advice_against(self, state: Any, seats: Seats, cursor: Ints) -> Advice:
        from parlour.games.liars_dice.search import advice_against

        return advice_against(state, seats, cursor)

    def judged(self, state: Any, move: str, solves: PolicySource) -> dict[str, Any] | None:
        from parlour.games.liars_dice.search import judged

        return judged(state, move, solves)

    def values_in_round(
        self, rules: DuelRules, round_: Round, solved: SolvedPolicy
    ) -> Mapping[str, float]:
        player, bids = round_.player, [move.name for move in round_.history]
        found = solving.values_of_moves(rules, solved.trees[1 - player], round_.deal[player], bids)
        values = {f"{q}x{face}": v for (q, face), v in zip(rules.bids, found.values, strict=True)}
        return {a: float(values[bids[-1] if a == "call" else a]) for a in round_.actions}

    def mistake_in_words(self, row: Mapping[str, Any]) -> str:
        place, number = next(iter(row.items()))
        facing = f"facing {row['facing']}" if row["facing"] else "to open"
        return (
            f"{place.capitalize()} {number}: with {row['hand']} and {facing}, {row['player']} "
            f"chose {row['move']}. The best was {row['best']}, by {row['loss']:.2f} of a die. "
            f"{row['reason']}"
        )


class DuelSolving(Solving[DuelRules]):
    revision = 1
    rules = DuelRules
    always_named = ("dice",)
    views = (("matches", MATCHES),)
    printouts = (WHOLE_GAMES,)
    charts = MATCH_CHARTS

    def size(self, rules: DuelRules) -> Size:
        return rules.size

    def layout(self, rules: DuelRules) -> DuelLayout:
        return DuelLayout(rules)

    def is_duel(self, rules: DuelRules) -> bool:
        return True

    def can_grow(self, rules: DuelRules) -> bool:
        return True

    def outlook(self, values: Sequence[float], bounds: tuple[float, float] | None) -> str:
        if not bounds:
            return super().outlook(values, bounds)
        low, high = floor(5000 * (1 + bounds[0])) / 100, ceil(5000 * (1 + bounds[1])) / 100
        return f"with best play the opener is proved to win {low:.2f} to {high:.2f}% of rounds"

    def phrasebook(self, rules: DuelRules) -> Phrasebook:
        return words.DuelPhrases(rules.faces, rules.wild, rules.bidding)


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
