"""Finds the games: each folder here, and the entry point group `parlour.games`."""

import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from parlour.base import BadInput, unknown
from parlour.games.contract.advising import Advising
from parlour.games.contract.engine import root_key
from parlour.games.contract.game import Game
from parlour.games.contract.options import Rules
from parlour.games.contract.simulation import Simulation
from parlour.games.contract.solving import Solving
from parlour.games.contract.state import GameState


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


def advising_of(name: str) -> Advising[Any]:
    advising = game_named(name).advising
    if advising is None:
        able = ", ".join(other for other, each in all_games().items() if each.advising)
        raise BadInput(f"{name} gives no advice. These do: {able}.")
    return advising


def dealt(name: str, rules: Rules, seed: int, game_index: int) -> GameState:
    """Starts the game that a sweep with this seed plays under this number."""
    state = simulation_of(name).start(rules, root_key(name, seed), game_index)
    if state is None:
        raise BadInput(f"{name} has no `GameState`, so it is simulated but not played by moves.")
    state.game, state.dealt_by = name, (seed, game_index)
    return state


def warnings_about(names: Iterable[str]) -> list[str]:
    """Warnings of whatever these games leave unsaid that would make their results mislead."""
    simulations = {name: game_named(name).simulation for name in names}
    return [
        f"{n} {warning}" for n, each in simulations.items() if each for warning in each.warnings
    ]
