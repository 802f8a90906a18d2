"""The coin game, or Spoof: everyone hides some coins, then each in turn guesses the total.

The rules follow the study Joel-Baptista/CoinGame-CFR.
"""

from math import perm
from typing import TypeAlias

from parlour.base import BadInput
from parlour.games.coin_game.options import CoinRules, SpoofRules
from parlour.games.coin_game.phrasebook import CoinPhrases
from parlour.games.coin_game.seat_advice import SEAT_CHARTS, SEATS
from parlour.games.contract import BetOnTotal, Layout, LogitModel, Move, Size, Solving

Guessed: TypeAlias = frozenset[int]
_MOST_TOTALS, _MOST_TURNS = 50, 120_000_000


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
    printouts = (SEATS,)
    charts = SEAT_CHARTS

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

    def why_no_logit_model(self, rules: CoinRules) -> str | None:
        if rules.payoff != "win":
            return "needs payoff=win, as otherwise a guess also counts for what it tells and blocks"
        if rules.totals > _MOST_TOTALS or self.size(rules).turns > _MOST_TURNS:
            return (
                f"takes up to {_MOST_TOTALS} totals and {_MOST_TURNS:,} sequences of guesses, "
                "which allows 7 players with 3 coins"
            )
        return None

    def logit_model(self, rules: CoinRules) -> LogitModel:
        from parlour.games.coin_game.logit_model import CoinLogitModel

        return CoinLogitModel()

    def phrasebook(self, rules: CoinRules) -> CoinPhrases:
        return CoinPhrases()


def rounds_of(rules: SpoofRules) -> list[CoinRules]:
    """A round for each number of players that may be left."""
    solving, rounds = CoinSolving(), []
    for players in range(2, rules.players + 1):
        rounds.append(CoinRules(players=players, coins=rules.coins, hands="chosen", payoff="win"))
        if solving.why_no_logit_model(rounds[-1]):
            raise BadInput(
                f"with coins={rules.coins}, a round can be solved for at most {players - 1} "
                f"players, and this table has {rules.players}. Seat reader, or use fewer of either."
            )
    return rounds
