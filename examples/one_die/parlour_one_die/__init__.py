"""One die: each rolls in secret, and the first may bet. Whoever is nearer a third die wins."""

from dataclasses import dataclass

from pydantic import Field

from parlour.games import CHANCE, Game, Layout, Move, Rules, Solving, Stake


class OneDieRules(Rules):
    faces: int = Field(6, ge=2, le=12, description="Faces on each die.")


@dataclass(frozen=True)
class Nearer(Stake):
    amount: int
    target: int | None  # None if the second player has folded.

    def payoffs(self, deal):
        first, second = (0, 1) if self.target is None else (abs(d - self.target) for d in deal)
        won = self.amount * ((first < second) - (first > second))
        return won, -won


class OneDieLayout(Layout):
    start = "open"

    def __init__(self, faces):
        self.faces = [str(face + 1) for face in range(faces)]
        self.hands = [self.faces, self.faces]

    def mover(self, position):
        return {"open": 0, "answer": 1}.get(position, CHANCE)

    def moves(self, position):
        if position == "open":
            return [Move("check", 1), Move("bet", "answer")]
        if position == "answer":
            return [Move("fold", None, Nearer(1, None)), Move("call", 3)]
        # Any other position is the amount at stake, and chance rolls the third die.
        return [Move(face, None, Nearer(position, n)) for n, face in enumerate(self.faces)]


class OneDie(Solving):
    revision = 1
    rules = OneDieRules

    def layout(self, rules):
        return OneDieLayout(rules.faces)

    def is_duel(self, rules):
        return True


GAME = Game(name="one_die", title="One die", solving=OneDie())
