"""The words of Liar's Dice, at a full table and in a solved round."""

from parlour.base import BadInput, spaced
from parlour.games.contract import Phrasebook, Round, numbers_in
from parlour.games.liars_dice.options import wild_face_of

ONES_IN_PERUDO = (
    "Nobody opens on ones. A bid on ones needs half the last quantity, rounded up, and leaving "
    "ones needs twice the quantity and one more."
)
PALIFICO = "In a palifico round nothing is wild, any face may open, and the face cannot change."
WINNER_SHEDS = "Whoever is right about a call puts a die away, and the first with none wins."


def how_to_bid(*, perudo: bool) -> str:
    return (
        "A bid of 3x5 says that at least three dice on the table show a five. Raise it with more "
        "dice, or as many of a higher face, or call it."
    ) + (f" {ONES_IN_PERUDO}" if perudo else "")


def read_move(text: str) -> tuple[int, int] | None:
    """A bid's quantity and face, or None for a call."""
    if text.rstrip("!") in ("c", "call", "liar", "dudo"):
        return None
    expected = "Type a quantity and a face, such as 3 5 for three fives, or call, or help."
    numbers = numbers_in(text, expected)
    if len(numbers) != 2:
        raise BadInput(expected)
    return numbers[0], numbers[1]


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
        bid = read_move(text)
        action = "{}x{}".format(*bid) if bid else "call"
        if action in round_.actions:
            return action
        if not bid:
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
