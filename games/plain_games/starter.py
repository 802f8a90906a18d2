"""A small game to edit. `parlour check` on this file finds the usual mistakes."""

from random import Random
from typing import Any

from pydantic import Field

from parlour.games import GameState, Rules


class MyGame(GameState):
    """Draw cards until you stop. The highest total that is not over the limit wins."""

    class Options(Rules):
        # Each option is a key and an axis: parlour simulate FILE limit=12..20
        players: int = Field(2, ge=2, le=4, description="Players.")
        limit: int = Field(15, ge=1, le=30, description="The highest total that counts.")

    def __init__(self, rules: Options, rng: Random) -> None:
        # All luck must come from rng, so that any game can be played again from its number.
        self.rules = rules
        self.deck = [1, 2, 3, 4, 5, 6, 7, 8, 9] * 6
        rng.shuffle(self.deck)
        self.hands = [[self.deck.pop()] for _ in range(rules.players)]
        # The seat to move, from 0. Parlour has the players take turns at being seat 0.
        self.mover: Any = 0

    def legal_moves(self) -> list[str]:
        is_under = sum(self.hands[self.mover]) < self.rules.limit
        return ["draw", "stop"] if is_under else ["stop"]

    def apply(self, move: str, rng: Random) -> None:
        if move == "draw":
            self.hands[self.mover].append(self.deck.pop())
        else:  # The game is over once the mover is None.
            self.mover = self.mover + 1 if self.mover + 1 < self.rules.players else None

    def view(self, seat: int) -> dict[str, Any]:
        # All that the seat can know, and nothing more, as data that json.dumps takes.
        cards = [len(hand) for hand in self.hands]
        return {"seat": seat, "hand": self.hands[seat], "cards": cards, "limit": self.rules.limit}

    def payoffs(self) -> list[float]:
        # A number for each seat. More is better.
        totals = [sum(hand) if sum(hand) <= self.rules.limit else 0 for hand in self.hands]
        return [1 if total == max(totals) > 0 else 0 for total in totals]

    def redeal(self, seat: int, rng: Random) -> None:
        # Draws again all that the seat cannot see. Leave this out if nothing is hidden.
        others = [hand for other, hand in enumerate(self.hands) if other != seat]
        self.deck = sorted(self.deck + [card for hand in others for card in hand])
        rng.shuffle(self.deck)
        for hand in others:
            hand[:] = [self.deck.pop() for _ in hand]
