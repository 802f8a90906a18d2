"""The coin game, or Spoof: everyone hides some coins, then each in turn guesses the total.

The rules follow the study Joel-Baptista/CoinGame-CFR.
"""

from math import perm
from typing import Literal, TypeAlias

from pydantic import Field

from parlour.games._contract import Game, Rules
from parlour.games._solving import BetOnTotal, Layout, Move, Size, Solving
from parlour.games.coin_game._phrases import CoinPhrases

Guessed: TypeAlias = frozenset[int]


class CoinRules(Rules):
    players: int = Field(3, ge=2, le=100, description="Players, who guess in seat order.")
    coins: int = Field(3, ge=1, le=1000, description="The most coins that a player may hide.")
    hands: Literal["chosen", "dealt"] = Field(
        "chosen", description="Whether players choose how many coins to hide, or chance does."
    )
    payoff: Literal["win", "zero_sum"] = Field(
        "win", description="The winner gets 1: from nobody (win), or from the others (zero_sum)."
    )

    @property
    def totals(self) -> int:
        return self.players * self.coins + 1


class CoinLayout(Layout[Guessed]):
    by_total = True
    start = frozenset()

    def __init__(self, rules: CoinRules) -> None:
        self.rules = rules
        self.hands = [[str(coins) for coins in range(rules.coins + 1)]] * rules.players
        self.chosen = rules.hands == "chosen"
        loss = -1 / (rules.players - 1) if rules.payoff == "zero_sum" else 0.0
        seats = range(rules.players)
        self._prizes = [
            tuple(1.0 if seat == winner else loss for seat in seats) for winner in seats
        ]

    def mover(self, position: Guessed) -> int:
        return len(position)

    def moves(self, position: Guessed) -> list[Move[Guessed]]:
        last = len(position) == self.rules.players - 1
        prize = self._prizes[len(position)]
        return [
            Move(str(guess), None if last else position | {guess}, BetOnTotal(guess, prize))
            for guess in range(self.rules.totals)
            if guess not in position
        ]


class CoinSolving(Solving[CoinRules]):
    revision = 1
    rules = CoinRules
    always_named = ("players", "coins")

    def size(self, rules: CoinRules) -> Size:
        hands = rules.coins + 1
        choices = rules.players if rules.hands == "chosen" else 0
        turns = sum(perm(rules.totals, seat) for seat in range(rules.players))
        guesses = sum(perm(rules.totals, seat + 1) for seat in range(rules.players))
        return Size(
            turns=turns,
            infosets=choices + turns * hands,
            actions=(choices + guesses) * hands,
            beliefs=rules.totals,
        )

    def layout(self, rules: CoinRules) -> CoinLayout:
        return CoinLayout(rules)

    def is_duel(self, rules: CoinRules) -> bool:
        return rules.players == 2 and rules.payoff == "zero_sum"

    def phrasebook(self, rules: CoinRules) -> CoinPhrases:
        return CoinPhrases()


GAME = Game(name="coin_game", title="The coin game", solving=CoinSolving())
