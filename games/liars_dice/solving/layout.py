"""One round of Liar's Dice between two players, as the solver sees it."""

from collections import Counter
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from parlour.base import BadInput
from parlour.games.contract import BetOnCount, Layout, Move, Rules, Size
from parlour.games.liars_dice.rules import MOST_SOLVED_DICE, BiddingRule, LiarsDiceRules
from parlour.games.liars_dice.rules import refuse_perudo_without_wild_ones, wild_face_of

_MOST_HANDS = 2500
"""The solver keeps numbers for every hand on every bid. With more, it has room for too few bids."""


class DuelRules(Rules):
    players: int = Field(2, ge=2, le=2, description="Players. A solved round has two.")
    dice: int = Field(1, ge=1, le=MOST_SOLVED_DICE, description="The opener's dice.")
    opponent_dice: int = Field(
        default_factory=lambda rules: rules["dice"],
        ge=1,
        le=MOST_SOLVED_DICE,
        description="The other player's dice: as many as the opener's, unless given.",
    )
    faces: int = Field(6, ge=2, le=20, description="Faces of a die.")
    wild: Literal["none", "ones", "highest"] = Field(
        "none", description="The face that counts for every face."
    )
    bidding: BiddingRule = "plain"

    @model_validator(mode="after")
    def _is_solvable(self) -> Self:
        refuse_perudo_without_wild_ones(self.bidding, self.wild)
        refuse_too_many_hands(max(self.dice, self.opponent_dice), self.faces)
        return self

    @property
    def bids(self) -> list[tuple[int, int]]:
        """Every quantity and face, the lowest bid first."""
        quantities = range(1, self.dice + self.opponent_dice + 1)
        bids = [(quantity, face) for quantity in quantities for face in range(1, self.faces + 1)]
        if self.bidding == "perudo":
            bids.sort(key=lambda bid: 2 * bid[0] + 0.5 if bid[1] == 1 else bid[0])
        return bids

    @property
    def size(self) -> Size:
        opener, other = (hand_count(n, self.faces) for n in (self.dice, self.opponent_dice))
        # After an opening bid, every set of higher bids is a turn: the opener's if of odd size.
        higher = [n for n, bid in enumerate(reversed(self.bids)) if self.may_open_on(bid[1])]
        later = sum(2**n for n in higher)
        openers = sum(2**n // 2 for n in higher)
        # A player has a bid for each later turn of the other's, and a call at each of their own.
        return Size(
            turns=1 + later,
            infosets=(1 + openers) * opener + (later - openers) * other,
            actions=later * (opener + other),
            beliefs=max(opener, other),
        )

    def may_open_on(self, face: int) -> bool:
        return face != 1 or self.bidding != "perudo"


def hand_count(dice: int, faces: int) -> int:
    return comb(dice + faces - 1, dice)


def refuse_too_many_hands(dice: int, faces: int) -> None:
    if (hands := hand_count(dice, faces)) > _MOST_HANDS:
        fewer_dice = max(n for n in range(dice) if hand_count(n, faces) <= _MOST_HANDS)
        fewer_faces = max(n for n in range(1, faces) if hand_count(dice, n) <= _MOST_HANDS)
        raise ValueError(
            f"{dice} dice of {faces} faces are too large to solve: they make {hands:,} hands, and "
            f"the limit is {_MOST_HANDS:,}. Use at most {fewer_dice} dice, or {fewer_faces} faces"
        )


def rounds_of(rules: LiarsDiceRules) -> list[DuelRules]:
    """Every round that a two-player game can come to, the smallest first."""
    if rules.players != 2:
        raise BadInput(
            f"Liar's Dice is solved for two players, and this table has {rules.players}. "
            "Use players=2, or seat learned at a larger table."
        )
    if rules.sudden_death:
        raise BadInput("a sudden death is not solved. Use sudden_death=false.")
    for rule in ("wild_until_bid", "calza_for_two"):
        if getattr(rules, rule):
            raise BadInput(f"no solve allows for {rule}. Seat learned under that rule.")
    if rules.dice > MOST_SOLVED_DICE:
        raise BadInput(
            f"a solved round has at most {MOST_SOLVED_DICE} dice each, got {rules.dice}."
        )
    try:
        refuse_too_many_hands(rules.dice, rules.faces)
    except ValueError as error:
        raise BadInput(f"{error}.") from None
    shared = rules.model_dump(include={"faces", "wild", "bidding"})
    pairs = sorted(product(range(1, rules.dice + 1), repeat=2), key=sum)
    return [DuelRules(dice=dice, opponent_dice=other, **shared) for dice, other in pairs]


class Bidding(NamedTuple):
    player: int
    passed: int
    """How many of the bids, from the lowest up, can no longer be made."""


class DuelLayout(Layout[Bidding]):
    start = Bidding(player=0, passed=0)

    def __init__(self, rules: DuelRules) -> None:
        faces = range(1, rules.faces + 1)
        wild = wild_face_of(rules.wild, rules.faces)
        self._rules, self._bids = rules, rules.bids
        self.rolls = [
            list(combinations_with_replacement(faces, dice))
            for dice in (rules.dice, rules.opponent_dice)
        ]
        """For each player and hand, the dice."""
        self.matches = {
            face: tuple(
                tuple(sum(die in (face, wild) for die in roll) for roll in rolls)
                for rolls in self.rolls
            )
            for face in faces
        }
        """For each face, player and hand, the dice that count for that face."""
        between = "" if rules.faces < 10 else "-"
        self.hands = [[between.join(map(str, roll)) for roll in rolls] for rolls in self.rolls]

    def weights(self, player: int) -> list[int]:
        """The orders in which each hand can be rolled."""
        return [
            factorial(len(roll)) // prod(map(factorial, Counter(roll).values()))
            for roll in self.rolls[player]
        ]

    def mover(self, position: Bidding) -> int:
        return position.player

    def moves(self, position: Bidding) -> list[Move[Bidding]]:
        raises = [
            Move(f"{quantity}x{face}", Bidding(1 - position.player, passed))
            for passed, (quantity, face) in enumerate(self._bids, 1)
            if passed > position.passed and (position.passed or self._rules.may_open_on(face))
        ]
        call = self.default_move(position)
        return [*raises, call] if call else raises

    def default_move(self, position: Bidding) -> Move[Bidding] | None:
        if not position.passed:
            return None
        quantity, face = self._bids[position.passed - 1]
        return Move("call", None, BetOnCount(1 - position.player, quantity, self.matches[face]))
