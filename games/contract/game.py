"""A game as the registry holds it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from parlour.games.contract.advising import Advising
from parlour.games.contract.simulation import Simulation
from parlour.games.contract.solving import Solving


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game that can be simulated, solved or both.

    One that has only `solving` is simulated and advised on from its layout.
    """

    name: str
    title: str
    about: str = ""
    """The game in a line, for someone who does not know it."""
    simulation: Simulation[Any] | None = None
    solving: Solving[Any] | None = None
    advising: Advising[Any] | None = None
    other_names: tuple[str, ...] = ()
    presets: Mapping[str, Callable[..., Mapping[str, Any]]] = field(default_factory=dict)
    """Further names, each with the options that it stands for at a table of so many.

    A second argument, which may be left out, names the options that the user has set to true.
    """
    preset_titles: Mapping[str, str] = field(default_factory=dict)
    """For those that results should go by, in place of `title`."""
    plays_one_round: bool = False
    """Whether `play` with its own name and no bots means a solved round, and not a whole game."""
