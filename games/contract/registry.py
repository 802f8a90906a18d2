"""Finds the games: each folder here, and the entry point group `parlour.games`."""

import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from parlour.base import BadInput, unknown
from parlour.games.contract.game import Game
from parlour.games.contract.simulation import Simulation
from parlour.games.contract.solving import Solving


@cache
def all_games() -> Mapping[str, Game]:
    folders = sorted(path.parent.name for path in Path(__file__).parents[1].glob("*/game.py"))
    built_in = [import_module(f"parlour.games.{f}.game").GAME for f in folders if f != "contract"]
    # That folder builds on this one, as the games' own do.
    completed = import_module("parlour.games.layout_games").completed
    games = {game.name: completed(game) for game in built_in}
    for entry in entry_points(group="parlour.games"):
        try:
            game = entry.load()
            games.setdefault(game.name, completed(game))
        except Exception as error:  # Another package's fault must not lock users out of results.
            warnings.warn(f"The game {entry.value} did not load: {error!r}", stacklevel=1)
    return games


def game_named(name: str) -> Game:
    if name not in all_games():
        raise unknown("game", name, all_games())
    return all_games()[name]


def simulation_of(name: str) -> Simulation[Any]:
    simulation = game_named(name).simulation
    if simulation is None:
        raise BadInput(f"{name} is solved, not simulated. Use [[solve]] or `parlour solve`.")
    return simulation


def solving_of(name: str) -> Solving[Any]:
    solving = game_named(name).solving
    if solving is None:
        raise BadInput(f"{name} is simulated, not solved. Use [[simulate]] or `parlour simulate`.")
    return solving


def warnings_about(names: Iterable[str]) -> list[str]:
    """Warnings of whatever these games leave unsaid that would make their results mislead."""
    simulations = {name: game_named(name).simulation for name in names}
    return [
        f"{n} {warning}" for n, each in simulations.items() if each for warning in each.warnings
    ]
