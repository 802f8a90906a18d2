"""Kuhn poker: one card each, an ante of 1, and at most one bet of 1."""

from dataclasses import dataclass

from pydantic import Field

from parlour.games.contract import Deal, Layout, Move, Rules, Solving, Stake
from parlour.games.kuhn_poker.words import KuhnPhrases

PASS, BET = "p", "b"


class KuhnRules(Rules):
    players: int = Field(2, ge=2, le=4, description="Players. The deck has one card more.")


@dataclass(frozen=True)
class Showdown(Stake):
    """The highest card among those who paid the most takes the pot."""

    paid: tuple[int, ...]

    def payoffs(self, deal: Deal) -> list[float]:
        winner = max(range(len(deal)), key=lambda seat: (self.paid[seat], deal[seat]))
        pot = sum(self.paid)
        return [pot * (seat == winner) - paid for seat, paid in enumerate(self.paid)]


class KuhnLayout(Layout[str]):
    """Kuhn poker's moves. A position is the moves so far, such as "pb"."""

    start = ""
    separator = ""

    def __init__(self, players: int) -> None:
        self.players = players
        self.hands = [[str(card) for card in range(players + 1)]] * players

    def possible(self, deal: Deal) -> bool:
        return len(set(deal)) == len(deal)

    def mover(self, position: str) -> int:
        return len(position) % self.players

    def moves(self, position: str) -> list[Move[str]]:
        return [self._move(position, action) for action in (PASS, BET)]

    def _move(self, position: str, action: str) -> Move[str]:
        moves = position + action
        # The round ends once everyone has passed, or has had one turn from the bet on.
        if len(moves) < self.players + max(moves.find(BET), 0):
            return Move(action, moves)
        paid = tuple(1 + (BET in moves[seat :: self.players]) for seat in range(self.players))
        return Move(action, None, Showdown(paid))


class KuhnSolving(Solving[KuhnRules]):
    revision = 1
    rules = KuhnRules

    def layout(self, rules: KuhnRules) -> KuhnLayout:
        return KuhnLayout(rules.players)

    def is_duel(self, rules: KuhnRules) -> bool:
        return rules.players == 2

    def phrasebook(self, rules: KuhnRules) -> KuhnPhrases:
        return KuhnPhrases()
