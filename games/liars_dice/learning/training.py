"""Liar's Dice as the trainer sees it."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from parlour.games.contract import Learning, Practice
from parlour.games.liars_dice.learning.nets import CURRENT, SHAPE, SHIPPED
from parlour.games.liars_dice.rules import LiarsDiceRules, perudo_options

if TYPE_CHECKING:
    from parlour.games.compiler import Seats

_USUAL_DECISIONS = 5_000_000
"""About a minute's worth, at a table of twenty plain dice."""


class DiceLearning(Learning[LiarsDiceRules]):
    revision = 1
    shape = SHAPE
    strategy = "learned"
    yardstick = "reader"
    # Small tables have short games, and so get more of them.
    table_sizes = (*[2] * 8, *[3] * 4, *[4] * 3, 5, 5, 6, 7, 8)
    shipped = SHIPPED
    current_shipped = tuple(CURRENT.values())

    def practice(self, rules: LiarsDiceRules, key: int, seats: Seats, learners: int) -> Practice:
        from parlour.games.liars_dice.learning.practice import DicePractice

        return DicePractice(rules, key, seats, learners)

    def usual_games(self, tables: Sequence[LiarsDiceRules]) -> int:
        return int(float(f"{_USUAL_DECISIONS / max(fmean(map(_work_of_a_game, tables)), 5):.1g}"))

    def at_table_of(self, rules: LiarsDiceRules, players: int) -> LiarsDiceRules:
        """Two players never come to a palifico, nor to a calza without `calza_for_two`."""
        for_two = {"palifico": False, "palifico_switch": False, "calza": rules.calza_for_two}
        unused = for_two if players == 2 else {}
        return rules.model_copy(update={"players": players, **unused})

    def is_fit_for(self, trained: LiarsDiceRules, played: LiarsDiceRules) -> bool:
        """A sudden death is no matter for the net."""
        trained = trained.model_copy(update={"sudden_death": played.sudden_death})
        return self.at_table_of(trained, played.players) == self.at_table_of(played, played.players)

    def shipped_for(self, rules: LiarsDiceRules) -> str | None:
        """Games of five dice each pass through all smaller hands, so the weights do for those."""
        full = rules.model_copy(update={"dice": max(5, rules.dice)})
        taught = {"plain": {}, "wild_ones": {"wild": "ones"}, "perudo": perudo_options(4)}
        fit = (
            n
            for n, own in taught.items()
            if self.is_fit_for(LiarsDiceRules.model_validate(own), full)
        )
        return next((CURRENT[name] for name in fit), None)

    def nearest_shipped(self, rules: LiarsDiceRules) -> str:
        wilds = "plain" if rules.wild == "none" else "wild_ones"
        return CURRENT["perudo" if rules.bidding == "perudo" else wilds]


def _work_of_a_game(rules: LiarsDiceRules) -> float:
    """Estimates the cost of learning from one game, in decisions among twenty plain dice.

    The net scores some bids on each face, and more of them at a large table. The numbers are fitted
    to timings, and are fixed so that the default is the same on every machine.
    """
    dice = rules.players * rules.dice
    each_decision = (0.7 + 0.015 * dice) * (rules.faces / 6) ** 0.6
    return float(0.85 * dice**1.5 * each_decision * (1.5 if rules.bidding == "perudo" else 1))
