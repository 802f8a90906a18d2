"""The options of Liar's Dice, and their limits."""

from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from parlour.base import AddedLater
from parlour.games.contract import Rules

MOST_PLAYERS = 12
MOST_DICE = 10
MOST_SOLVED_DICE = 6

BiddingRule = Annotated[
    Literal["plain", "perudo"],
    Field(description="The order of bids: under perudo, a bid on ones counts double."),
    AddedLater(),
]


class LiarsDiceRules(Rules):
    players: int = Field(4, ge=2, le=MOST_PLAYERS, description="Players at the table.")
    dice: int = Field(5, ge=1, le=MOST_DICE, description="Dice that each player starts with.")
    faces: int = Field(6, ge=2, le=20, description="Faces of a die.")
    wild: Literal["none", "ones", "highest"] = Field(
        "none", description="The face that counts for every face."
    )
    sudden_death: bool = Field(
        False, description="Whether the last two, with a die each, guess the sum and do not bid."
    )
    bidding: BiddingRule = "plain"
    palifico: Annotated[bool, AddedLater()] = Field(
        False,
        description="Whether a player who first falls to one die opens a round with nothing wild "
        "and one face.",
    )
    calza: Annotated[bool, AddedLater()] = Field(
        False, description="Whether a player may claim that a bid is exact, to regain a die."
    )
    palifico_switch: Annotated[bool, AddedLater()] = Field(
        False, description="Whether in a palifico round a player with one die may change the face."
    )
    opens: Annotated[Literal["loser", "winner"], AddedLater()] = Field(
        "loser", description="Who opens the round after a call."
    )
    sheds: Annotated[Literal["loser", "winner"], AddedLater()] = Field(
        "loser",
        description="Who puts a die away after a call. Under winner, the first with none wins.",
    )
    wild_until_bid: Annotated[bool, AddedLater()] = Field(
        False, description="Whether the wild face counts only as itself once it has been bid."
    )
    calza_for_two: Annotated[bool, AddedLater()] = Field(
        False, description="Whether calza may still be claimed once two players are left."
    )

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        refuse_perudo_without_wild_ones(self.bidding, self.wild)
        if self.calza_for_two and not self.calza:
            raise ValueError("calza_for_two needs calza=true")
        if self.calza and self.players == 2 and not self.calza_for_two:
            raise ValueError(
                "calza needs at least 3 players, as it stops once two are left, got players=2. "
                "To play it with two, add calza_for_two=true"
            )
        if self.palifico_switch and not self.palifico:
            raise ValueError("palifico_switch needs palifico=true")
        for other in ("palifico", "calza", "sudden_death"):
            if self.sheds == "winner" and getattr(self, other):
                raise ValueError(f"sheds=winner cannot be played with {other}=true")
        if self.wild_until_bid and (self.wild == "none" or self.bidding != "plain"):
            raise ValueError(
                "wild_until_bid needs a wild face and bidding=plain, "
                f"got wild={self.wild} bidding={self.bidding}"
            )
        return self

    @property
    def wild_face(self) -> int:
        return wild_face_of(self.wild, self.faces)


def perudo_options(players: int, switched_on: Collection[str] = ()) -> dict[str, object]:
    """Gives what the name `perudo` stands for, less any rule that the table can never come to."""
    calza = players > 2 or "calza_for_two" in switched_on
    return {"wild": "ones", "bidding": "perudo", "palifico": players > 2, "calza": calza}


def wild_face_of(wild: str, faces: int) -> int:
    """The face that is wild, or 0 if none is."""
    return {"none": 0, "ones": 1, "highest": faces}[wild]


def refuse_perudo_without_wild_ones(bidding: str, wild: str) -> None:
    if bidding == "perudo" and wild != "ones":
        raise ValueError(f"bidding=perudo needs wild=ones, got wild={wild}")
