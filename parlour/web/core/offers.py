"""The games and strategies that a request may name: the built-in ones, and the command line's."""

from collections.abc import Sequence
from pathlib import Path

from parlour.base import BadInput, unknown
from parlour.games.contract import all_games, game_named
from parlour.tasks.keys import game_name


class Offers:
    """A request's text is only ever looked up here. It is never read as the name of a file."""

    def __init__(self, games: Sequence[str] = (), strategies: Sequence[str] = ()) -> None:
        self.games = {
            name: name for game in all_games().values() for name in (game.name, *game.presets)
        }
        """For each game's name in an address, what to give Parlour's functions."""
        for written in games:
            name = game_named(game_name(written)).name
            if written not in self.games and self.games.setdefault(str(name), written) != written:
                raise BadInput(f"two games are called {name}. Rename the one in {written}.")
        self.strategies: dict[str, str] = {}
        """The same for the command line's plug-ins and programs, which go by their files' names."""
        for written in strategies:
            file = Path(written.partition("(")[0].partition(".py:")[0]).expanduser()
            if not (file.is_file() or Path(f"{file}.py").is_file()):
                raise BadInput(f"--strategy {written}: there is no such file.")
            name = file.name + written.removeprefix(written.partition("(")[0].partition(".py:")[0])
            if self.strategies.setdefault(name, written) != written:
                raise BadInput(f"two strategies are called {name}. Rename one of the files.")

    def game(self, name: str) -> str:
        if name not in self.games:
            raise unknown("game", name, self.games)
        return self.games[name]

    def strategy(self, name: str, built_in: Sequence[str] = ()) -> str:
        """Returns what to give as `strategy=`, for a name that is offered or among `built_in`."""
        choices = {each: each for each in built_in} | self.strategies
        if name not in choices:
            raise unknown("strategy", name, choices)
        return choices[name]
