"""A player of any game, to edit."""

from random import Random
from typing import Any

from parlour.games import Agent


def choose(view: dict[str, Any], moves: list[str], rng: Random, first: float = 0.5) -> str:
    """Often makes the first of its moves, and else any."""
    # view is what the game shows this seat. All luck must come from rng.
    # Arguments after rng are parameters, for sweeps and for `parlour tune`.
    return moves[0] if rng.random() < first else rng.choice(moves)


mine = Agent(choose)
