"""The games and strategies that a request may name: the built-in ones, and the command line's."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from parlour.base import BadInput, quoted, unknown
from parlour.games.contract import all_games, game_named
from parlour.tasks import programs
from parlour.tasks.keys import game_file_in, game_name
from parlour.tasks.plugins import GameFile, Plugin


class Offers:
    """A request's text is only ever looked up here. It is never read as the name of a file."""

    def __init__(self, games: Sequence[str] = (), strategies: Sequence[str] = ()) -> None:
        self.games = {
            name: name for game in all_games().values() for name in (game.name, *game.presets)
        }
        """For each game's name in an address, what to give Parlour's functions."""
        self.strategies: dict[str, str] = {}
        """The same for the command line's plug-ins and programs, which go by their files' names."""
        self.plugin_ids: set[str] = set()
        """The versions of all those files, whose stored games may therefore be played again."""
        for written in (each for each in games if each not in self.games):
            game = game_name(written)
            _add(self.games, str(game_named(game).name), written)
            if isinstance(game, GameFile):
                self.plugin_ids.add(game.plugin.plugin_id)
        for written in strategies:
            name, plugin = _read_strategy(written)
            _add(self.strategies, name, written)
            self.plugin_ids.add(plugin.plugin_id)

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


def _add(offered: dict[str, str], name: str, written: str) -> None:
    if offered.setdefault(name, written) != written:
        raise BadInput(f"{offered[name]} and {written} are both called {name}. Rename one.")


def _read_strategy(written: str) -> tuple[str, Plugin]:
    """Returns a strategy's name without its folder, and its files."""
    if written.startswith(programs.PROGRAM):
        path, arguments = programs.split_command(written.partition(":")[2], Path())
        plugin = programs.read_program(path, [], shlex.join(arguments))
        return f"{programs.PROGRAM}{plugin.file} {shlex.join(arguments)}".strip(), plugin
    file, name = game_file_in(written) or (None, None)
    if not (file and name):
        raise BadInput(f"--strategy takes FILE.py:NAME or program:FILE, got {quoted(written)}.")
    plugin = Plugin.read(file)
    plugin.strategy(name)  # Refuses a name that the file lacks.
    return f"{plugin.file}:{name}", plugin
