"""The part of the game contract that the solver reads."""

from abc import ABC
from typing import Generic

from parlour.games._contract import RulesT


class Solving(ABC, Generic[RulesT]):
    """How a game is laid out for the solver."""

    revision: int
    """Raised whenever a solve of this game gives other results."""
    rules: type[RulesT]
