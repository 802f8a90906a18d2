"""The coin game, or Spoof: everyone hides some coins, then each in turn guesses the total.

The rules follow the study Joel-Baptista/CoinGame-CFR.
"""

from math import perm
from typing import TypeAlias

from parlour.games.coin_game.options import CoinRules
from parlour.games.coin_game.terminal import CoinPhrases
from parlour.games.contract import BetOnTotal, Layout, Move, Size, Solving

Guessed: TypeAlias = frozenset[int]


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
