"""Briscola, the Italian game of tricks, as a game in one file: parlour playtest briscola.py"""

from pydantic import Field

from parlour.games import GameState, Rules

RANKS = "24567JQK3A"  # From the weakest to the strongest.
POINTS = {"J": 2, "Q": 3, "K": 4, "3": 10, "A": 11}


class Briscola(GameState):
    """Take tricks with any card, and draw after each. The side with the most points wins."""

    class Options(Rules):
        players: int = Field(2, ge=2, le=4, description="Players. Four play as two pairs.")
        hand: int = Field(3, ge=1, le=9, description="Cards in a hand.")

    def __init__(self, rules, rng):
        self.players = rules.players
        self.stock = [rank + suit for rank in RANKS for suit in "CDHS"]
        del self.stock[: 40 % self.players]  # Three play without a two.
        rng.shuffle(self.stock)
        self.hands = [[self.stock.pop() for _ in range(rules.hand)] for _ in range(self.players)]
        self.turned_up = self.stock[0]  # It shows the trumps, and is drawn last.
        self.trick, self.played, self.points = [], [], [0] * self.players
        self.mover = 0

    def legal_moves(self):
        return sorted(self.hands[self.mover])

    def apply(self, move, rng):
        self.hands[self.mover].remove(move)
        self.trick.append(move)
        self.mover = (self.mover + 1) % self.players
        if len(self.trick) < self.players:
            return
        winner = (self.mover + self.trick.index(max(self.trick, key=self.strength))) % self.players
        self.points[winner] += sum(POINTS.get(card[0], 0) for card in self.trick)
        self.played, self.trick = self.played + self.trick, []
        for step in range(self.players if self.stock else 0):
            self.hands[(winner + step) % self.players].append(self.stock.pop())
        self.mover = winner if self.hands[winner] else None

    def strength(self, card):
        return card[1] == self.turned_up[1], card[1] == self.trick[0][1], RANKS.index(card[0])

    def view(self, seat):
        return {
            "seat": seat,
            "hand": sorted(self.hands[seat]),
            "turned_up": self.turned_up,
            "trick": self.trick,
            "played": self.played,
            "points": self.points,
        }

    def payoffs(self):
        sides = 2 if self.players == 4 else self.players
        totals = [sum(self.points[seat % sides :: sides]) for seat in range(self.players)]
        return [int(total == max(totals) > min(totals)) for total in totals]

    def redeal(self, seat, rng):
        # Everybody knows where the turned-up card is, so it stays there.
        piles = [self.stock, *self.hands[:seat], *self.hands[seat + 1 :]]
        unseen = sorted(card for pile in piles for card in pile if card != self.turned_up)
        rng.shuffle(unseen)
        for pile in piles:
            pile[:] = [card if card == self.turned_up else unseen.pop() for card in pile]
