"""The options of The Game, and their limits."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from parlour.base import AddedLater
from parlour.games.contract import Rules


class TheGameRules(Rules):
    players: int = Field(default=4, ge=1, le=5, description="Players in the team.")
    hand_size: int = Field(
        default_factory=lambda rules: {1: 8, 2: 7}.get(rules["players"], 6),
        ge=1,
        le=16,
        description="Cards in a full hand. By the box: 8 alone, 7 for two, else 6.",
    )
    min_play: int = Field(
        default=2,
        ge=1,
        le=16,
        description="Cards that a turn must play while the deck lasts. 3 is the expert game.",
    )
    empty_hand: Literal["sits_out", "ends_game"] = Field(
        default="sits_out",
        description="Whether a player with no cards sits out, as the box says, or ends the game.",
    )
    on_fire: Annotated[bool, AddedLater()] = Field(
        default=False,
        description="Whether 22, 33, 44, 55, 66 and 77 must be covered by the next turn's end.",
    )

    @model_validator(mode="after")
    def _hand_holds_the_minimum(self) -> Self:
        if self.min_play > self.hand_size:
            raise ValueError(
                f"min_play can be at most hand_size, which is {self.hand_size}, "
                f"got {self.min_play}."
            )
        return self
