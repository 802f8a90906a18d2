"""Leduc poker (Southey and others, 2005): a card each, a card on the table, two rounds of bets."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from parlour.games.contract import CHANCE, Deal, Layout, Move, Rules, Solving, Stake
from parlour.games.leduc_poker.words import LeducPhrases

RANKS = "A23456789TJQK"
COPIES = 2
"""Of each rank. Suits play no part, so a hand is just a rank."""
ANTE, FIRST_BET, SECOND_BET = 1, 2, 4


class LeducRules(Rules):
    ranks: int = Field(3, ge=2, le=len(RANKS), description="Ranks, with two cards of each.")
    raises: int = Field(2, ge=1, le=8, description="Bets and raises that each round allows.")


@dataclass(frozen=True)
class Fold(Stake):
    """Whoever folds loses what they have paid."""

    loser: int
    paid: int

    def payoffs(self, deal: Deal) -> list[float]:
        return [-self.paid if seat == self.loser else self.paid for seat in (0, 1)]


@dataclass(frozen=True)
class Showdown(Stake):
    """A pair with the table's card wins, or else the higher card. Equal cards split the pot."""

    table: int
    paid: int

    def payoffs(self, deal: Deal) -> list[float]:
        first, second = ((card == self.table, card) for card in deal)
        won = self.paid * ((first > second) - (first < second))
        return [won, -won]


class Betting(NamedTuple):
    """A position."""

    mover: int = 0
    paid: int = ANTE
    """By the mover. After a bet, the other has paid one bet more."""
    bets: int = 0
    """In this round, raises included."""
    table: int | None = None
    """The card on the table, in the second round."""


class LeducLayout(Layout[Betting]):
    start = Betting()

    def __init__(self, rules: LeducRules) -> None:
        self.raises, self.cards = rules.raises, list(RANKS[-rules.ranks :])
        self.hands = [self.cards] * 2

    def deal_weight(self, deal: Deal) -> float:
        return (COPIES - 1) / COPIES if deal[0] == deal[1] else 1

    def mover(self, position: Betting) -> int:
        return position.mover

    def odds(self, position: Betting, deal: Deal) -> list[float]:
        return [COPIES - deal.count(card) for card in range(len(self.cards))]

    def moves(self, position: Betting) -> list[Move[Betting]]:
        mover, paid, bets, table = position
        if mover == CHANCE:
            return [Move(name, Betting(0, paid, 0, card)) for card, name in enumerate(self.cards)]
        other, matched = 1 - mover, paid + (FIRST_BET if table is None else SECOND_BET)
        if not bets:
            check = Move("check", Betting(other, paid, 0, table))
            check = check if mover == 0 else _end_of_round("check", paid, table)
            return [check, Move("bet", Betting(other, paid, 1, table))]
        moves = [Move("fold", None, Fold(mover, paid)), _end_of_round("call", matched, table)]
        if bets < self.raises:
            moves.append(Move("raise", Betting(other, matched, bets + 1, table)))
        return moves


def _end_of_round(name: str, paid: int, table: int | None) -> Move[Betting]:
    if table is None:
        return Move(name, Betting(CHANCE, paid))
    return Move(name, None, Showdown(table, paid))


class LeducSolving(Solving[LeducRules]):
    revision = 1
    rules = LeducRules
    always_named = ("ranks",)

    def layout(self, rules: LeducRules) -> LeducLayout:
        return LeducLayout(rules)

    def is_duel(self, rules: LeducRules) -> bool:
        return True

    def phrasebook(self, rules: LeducRules) -> LeducPhrases:
        return LeducPhrases()
