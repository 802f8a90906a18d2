"""The options of the coin game, and their limits."""

from typing import Literal

from pydantic import Field

from parlour.games.contract import Rules

ROUNDS_BEFORE_LOTS = 100
"""After so many rounds in a row with no right guess, lots decide who drops out."""


class CoinRules(Rules):
    players: int = Field(3, ge=2, le=100, description="Players, who guess in seat order.")
    coins: int = Field(3, ge=1, le=1000, description="The most coins that a player may hide.")
    hands: Literal["chosen", "dealt"] = Field(
        "chosen", description="Whether players choose how many coins to hide, or chance does."
    )
    payoff: Literal["win", "zero_sum"] = Field(
        "win", description="The winner gets 1: from nobody (win), or from the others (zero_sum)."
    )

    @property
    def totals(self) -> int:
        return self.players * self.coins + 1


class SpoofRules(Rules):
    players: int = Field(4, ge=2, le=12, description="Players, of whom the last one left loses.")
    coins: int = Field(3, ge=1, le=20, description="The most coins that a player may hide.")
