"""The options of Shut the Box, and their limits."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from parlour.base import AddedLater
from parlour.games.contract import Rules

MOST_TILES = 16
_MOST_TILES_AS_DIGITS = 12
"""These make 15 digits, which a float holds exactly."""
TURN_BITS = 5
TILES_A_WORD = 8
"""A history is two words of fields: for each tile, the turn on which it was shut, or 0."""


class ShutTheBoxRules(Rules):
    tiles: int = Field(9, ge=1, le=MOST_TILES, description="Tiles, numbered from 1.")
    sides: int = Field(6, ge=2, le=20, description="Sides of a die.")
    one_die: Literal["high_tiles_shut", "total_6_or_less", "never"] = Field(
        "high_tiles_shut", description="When the player may choose to roll one die."
    )
    scoring: Annotated[Literal["sum", "count", "digits"], AddedLater()] = Field(
        "sum",
        description="What open tiles score: their sum, their count, or their digits in a row.",
    )
    most_tiles: Annotated[int, AddedLater()] = Field(
        MOST_TILES,
        ge=1,
        le=MOST_TILES,
        description="The most tiles that one roll may shut. The default is any number.",
    )

    @property
    def has_tile_limit(self) -> bool:
        return self.most_tiles < self.tiles

    @model_validator(mode="after")
    def _score_fits(self) -> Self:
        if self.scoring == "digits" and self.tiles > _MOST_TILES_AS_DIGITS:
            raise ValueError(
                f"scoring=digits takes at most {_MOST_TILES_AS_DIGITS} tiles, got {self.tiles}."
            )
        return self

    @model_validator(mode="after")
    def _every_tile_can_be_shut(self) -> Self:
        if self.tiles > 2 * self.sides:
            raise ValueError(
                f"no roll can shut tile {self.tiles}: two dice of {self.sides} sides allow "
                f"at most {2 * self.sides} tiles."
            )
        if self.tiles == 1 and self.one_die == "never":
            raise ValueError(
                'no roll of two dice can shut a lone tile 1: one_die = "never" needs '
                "at least 2 tiles."
            )
        if self.most_tiles == 1 and self.one_die == "never":
            raise ValueError(
                'no roll of two dice can shut tile 1 alone: one_die = "never" needs '
                "most_tiles of at least 2."
            )
        return self
