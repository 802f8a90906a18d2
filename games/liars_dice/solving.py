"""One round of Liar's Dice between two players, as the solver sees it."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Literal, NamedTuple

from pydantic import Field

from parlour.games.contract import Deal, Layout, Move, Rules, Size, Solving, Stake
from parlour.games.liars_dice.options import wild_face_of
from parlour.games.liars_dice.phrasebook import DuelPhrases


class DuelRules(Rules):
    players: int = Field(2, ge=2, le=2, description="Players. A solved round has two.")
    dice: int = Field(1, ge=1, le=6, description="The opener's dice.")
    opponent_dice: int = Field(
        default_factory=lambda rules: rules["dice"],
        ge=1,
        le=6,
        description="The other player's dice: as many as the opener's, unless given.",
    )
    faces: int = Field(6, ge=2, le=20, description="Faces of a die.")
    wild: Literal["none", "ones", "highest"] = Field(
        "none", description="The face that counts for every face."
    )

    @property
    def bids(self) -> int:
        return (self.dice + self.opponent_dice) * self.faces


class Bidding(NamedTuple):
    player: int
    passed: int
    """How many of the bids, from the lowest up, can no longer be made."""


@dataclass(frozen=True)
class Call(Stake):
    bidder: int
    quantity: int
    matches: tuple[tuple[int, ...], ...]
    """For each player and hand, the dice that count for the face that was bid."""

    def payoffs(self, deal: Deal) -> tuple[float, float]:
        true = self.matches[0][deal[0]] + self.matches[1][deal[1]] >= self.quantity
        return (1, -1) if true == (self.bidder == 0) else (-1, 1)


class DuelLayout(Layout[Bidding]):
    start = Bidding(player=0, passed=0)

    def __init__(self, rules: DuelRules) -> None:
        faces = range(1, rules.faces + 1)
        dice = (rules.dice, rules.opponent_dice)
        self._wild = wild_face_of(rules.wild, rules.faces)
        self._rolls = [list(combinations_with_replacement(faces, count)) for count in dice]
        self._bids = [(quantity + 1, face) for quantity in range(sum(dice)) for face in faces]
        between = "" if rules.faces < 10 else "-"
        self.hands = [[between.join(map(str, roll)) for roll in rolls] for rolls in self._rolls]

    def weights(self, player: int) -> list[int]:
        """The orders in which each hand can be rolled."""
        return [
            factorial(len(roll)) // prod(map(factorial, Counter(roll).values()))
            for roll in self._rolls[player]
        ]

    def mover(self, position: Bidding) -> int:
        return position.player

    def moves(self, position: Bidding) -> list[Move[Bidding]]:
        other = 1 - position.player
        moves = [
            Move(f"{quantity}x{face}", Bidding(other, passed))
            for passed, (quantity, face) in enumerate(self._bids, 1)
            if passed > position.passed
        ]
        if position.passed:
            quantity, face = self._bids[position.passed - 1]
            moves.append(Move("call", None, Call(other, quantity, self._matches(face))))
        return moves

    def _matches(self, face: int) -> tuple[tuple[int, ...], ...]:
        return tuple(
            tuple(sum(die in (face, self._wild) for die in roll) for roll in rolls)
            for rolls in self._rolls
        )


class DuelSolving(Solving[DuelRules]):
    revision = 1
    rules = DuelRules
    always_named = ("dice",)

    def size(self, rules: DuelRules) -> Size:
        opener, other = (
            comb(dice + rules.faces - 1, dice) for dice in (rules.dice, rules.opponent_dice)
        )
        # Every set of bids is a turn, and the opener's if it is of even size. A player has a bid
        # for each turn of the other's, and a call at each turn of their own; the opening turn
        # follows no bid and allows no call.
        turns = 2**rules.bids
        return Size(
            turns=turns,
            infosets=turns // 2 * (opener + other),
            actions=(turns - 1) * (opener + other),
            beliefs=max(opener, other),
        )

    def layout(self, rules: DuelRules) -> DuelLayout:
        return DuelLayout(rules)

    def is_duel(self, rules: DuelRules) -> bool:
        return True

    def phrasebook(self, rules: DuelRules) -> DuelPhrases:
        return DuelPhrases(rules.faces, rules.wild)
