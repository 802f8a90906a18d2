"""A game as the registry holds it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from parlour.games.contract.simulation import Simulation
from parlour.games.contract.solving import Solving


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game that can be simulated, solved or both."""

    name: str
    title: str
    simulation: Simulation[Any] | None = None
    solving: Solving[Any] | None = None
    other_names: tuple[str, ...] = ()
    plays_one_round: bool = False
    """Whether `play` with its own name and no bots means a solved round, and not a whole game."""
