"""Liar's Dice, as the rest of Parlour sees it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.games._contract import Figure, Game, Simulation, Table
from parlour.games._hosting import Hosting, Narrator, Sitting
from parlour.games.liars_dice._charts import CHARTS
from parlour.games.liars_dice._rules import LiarsDiceRules
from parlour.games.liars_dice._solving import DuelSolving
from parlour.games.liars_dice._sql import GAMES, PRINTOUTS, SUMMARY

if TYPE_CHECKING:
    from parlour.games._seats import Seats
    from parlour.games._strategy import Strategy


class LiarsDice(Simulation[LiarsDiceRules]):
    revision = 1
    rules = LiarsDiceRules
    default_strategy = "inference"
    rivals = True
    columns = ("winner", "rounds", "won")
    figures = (
        Figure(
            name="win_pct",
            metric="won",
            within=(1, 1),
            comment="Percentage of games won by the strategy, in any of its seats.",
            higher_is_better=True,
            verdict="wins {amount} percentage points {more} often",
            more=("more", "less"),
        ),
        Figure(
            name="first_seat_win_pct",
            metric="winner",
            within=(0, 0),
            comment="Percentage of games won by the table's first seat.",
            higher_is_better=True,
            verdict="wins from the first seat {amount} percentage points {more} often",
            more=("more", "less"),
        ),
        Figure(
            name="mean_rounds",
            metric="rounds",
            comment="Mean rounds in a game.",
            higher_is_better=False,
            verdict="takes {amount} {more} rounds",
        ),
    )
    starter = Path(__file__).with_name("_starter.py")
    summary = SUMMARY
    games_view = GAMES
    printouts = PRINTOUTS
    charts = CHARTS
    main_row = "first_seat = 0"
    hosting = Hosting(
        adviser="reader", company=("personality", "inference", "personality", "odds", "reader")
    )

    def strategies(self) -> Mapping[str, Strategy]:
        from parlour.games.liars_dice._strategies import STRATEGIES

        return STRATEGIES

    def table(self, rules: LiarsDiceRules, key: int, seats: Seats) -> Table:
        from parlour.games.liars_dice._table import LiarsDiceTable

        return LiarsDiceTable(rules, key, seats)

    def narrator(self, sitting: Sitting[LiarsDiceRules]) -> Narrator[LiarsDiceRules]:
        from parlour.games.liars_dice._narrator import LiarsDiceNarrator

        return LiarsDiceNarrator(sitting)


GAME = Game(name="liars_dice", title="Liar's Dice", simulation=LiarsDice(), solving=DuelSolving())
