"""Finds the games: each folder here, the entry point group `parlour.games`, and carried ones."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Self

from parlour.base import BadInput, unknown
from parlour.games.contract.advising import Advising
from parlour.games.contract.engine import root_key
from parlour.games.contract.game import Game
from parlour.games.contract.options import Rules
from parlour.games.contract.simulation import Simulation
from parlour.games.contract.solving import Solving
from parlour.games.contract.state import GameState

_stored_games: Mapping[str, Game] = {}


class CarriedGame(str):
    """The name of a game that is not installed, which takes that game along wherever it is passed.

    So two versions of one file can be played in one process. As text it is the name that results
    are stored under, and once it is plain text it finds only what a workspace says of the game.
    """

    written: str
    """The name as a user gives it, with no folder: `race.py`."""
    mark = ""
    """What tells its version from others that may be current too."""

    @property
    def params(self) -> Mapping[str, str]:
        """What stands for it in a configuration's identity."""
        raise NotImplementedError

    def game(self) -> Game:
        """Loads the game, once in a process."""
        raise NotImplementedError

    def __deepcopy__(self, _made: object) -> Self:
        return self


@cache
def all_games() -> Mapping[str, Game]:
    """Gives the games that are installed."""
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
    return {name: _with_advice(game) for name, game in games.items()}


def _with_advice(game: Game) -> Game:
    """Gives a game that has a state, but no advice of its own, that of `mcts`."""
    if game.advising or not (game.simulation and game.simulation.has_state):
        return game
    advising = import_module("parlour.games.agents").SearchAdvising(game.name, game.simulation)
    return replace(game, advising=advising)


def set_stored_games(games: Mapping[str, Game]) -> None:
    """Makes known the carried games whose results are in the workspace that is being read."""
    global _stored_games
    _stored_games = games


def known_games() -> Mapping[str, Game]:
    """Gives the games whose results can be read: those that are installed, and those stored."""
    return {**all_games(), **_stored_games}


def game_named(name: str) -> Game:
    if isinstance(name, CarriedGame):
        return name.game()
    if game := all_games().get(name) or _stored_games.get(name):
        return game
    raise unknown("game", name, all_games())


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
    return state.as_dealt(name, seed, game_index)


def warnings_about(names: Iterable[str]) -> list[str]:
    """Warnings of whatever these games leave unsaid that would make their results mislead."""
    simulations = {name: game_named(name).simulation for name in names}
    return [
        f"{n} {warning}" for n, each in simulations.items() if each for warning in each.warnings
    ]
