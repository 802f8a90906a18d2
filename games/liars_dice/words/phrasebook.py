"""The words of a solved round of Liar's Dice."""

from parlour.base import BadInput, spaced
from parlour.games.contract import Phrasebook, Round
from parlour.games.liars_dice.rules import ONES_IN_PERUDO, read_move, wild_face_of


def how_to_bid(*, perudo: bool) -> str:
    return (
        "A bid of 3x5 says that at least three dice on the table show a five. Raise it with more "
        "dice, or as many of a higher face, or call it."
    ) + (f" {ONES_IN_PERUDO}" if perudo else "")


class DuelPhrases(Phrasebook):
    def __init__(self, faces: int, wild: str, bidding: str) -> None:
        self._faces = faces
        self._wild = wild_face_of(wild, faces)
        wilds = f" Every {self._wild} is wild." if self._wild else ""
        self._ones = f" {ONES_IN_PERUDO}" if bidding == "perudo" else ""
        self.guide = (
            f"{how_to_bid(perudo=bidding == 'perudo')} "
            f"Whoever is right about the call wins 1 from the other.{wilds}\n"
            "  1 5    bid one five\n"
            "  call   say that the last bid is false"
        )

    def hand(self, name: str) -> str:
        return spaced(self._dice(name))

    def move(self, round_: Round, action: str) -> str:
        return action if action == "call" else f"bid {action}"

    def prompt(self, round_: Round) -> str:
        return f"Raise {round_.history[-1].name}, or call?" if round_.history else "Your bid?"

    def read(self, round_: Round, text: str) -> str:
        action = read_move(text, round_.history[-1].name if round_.history else None)
        if action in round_.actions:
            return action
        if action == "calza":
            raise BadInput("There is no calza in a solved round.")
        if action == "call":
            raise BadInput("There is no bid to call yet: you open.")
        bids = [each for each in round_.actions if each != "call"]
        if not bids:
            raise BadInput("No bid is higher than the last, so you must call.")
        raise BadInput(
            f"{action} cannot be bid. The bids left run from {bids[0]} to {bids[-1]}, "
            f"with faces from 1 to {self._faces}.{self._ones}"
        )

    def outcome(self, round_: Round) -> str:
        quantity, face = map(int, round_.history[-2].name.split("x"))
        dice = self._dice(round_.hand(0)) + self._dice(round_.hand(1))
        found = sum(die in (face, self._wild) for die in dice)
        truth = "false" if found < quantity else "true"
        return f"The table has {found}x{face}, so the bid is {truth}."

    def _dice(self, hand: str) -> list[int]:
        return [int(die) for die in (hand if self._faces < 10 else hand.split("-"))]
