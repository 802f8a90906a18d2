"""The games and strategies that a request may name: the built-in ones, and the command line's."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from parlour.base import BadInput, quoted
from parlour.games.compiler import Strategy
from parlour.games.contract import all_games, game_named
from parlour.tasks import programs
from parlour.tasks.keys import game_file_in, game_name, plays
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
        self._plugged: dict[str, Strategy] = {}
        for written in (each for each in games if each not in self.games):
            game = game_name(written)
            _add(self.games, str(game_named(game).name), written)
            if isinstance(game, GameFile):
                self.plugin_ids.add(game.plugin.plugin_id)
        for written in strategies:
            name, plugin, strategy = _read_strategy(written)
            self._plugged |= {name: strategy} if strategy else {}
            _add(self.strategies, name, written)
            self.plugin_ids.add(plugin.plugin_id)

    def strategies_for(self, game: str) -> dict[str, str]:
        """Gives those of `strategies` that can play a game."""
        unfit = {name for name, each in self._plugged.items() if not plays(each, game)}
        return {name: written for name, written in self.strategies.items() if name not in unfit}


def _add(offered: dict[str, str], name: str, written: str) -> None:
    if offered.setdefault(name, written) != written:
        raise BadInput(f"{offered[name]} and {written} are both called {name}. Rename one.")


def _read_strategy(written: str) -> tuple[str, Plugin, Strategy | None]:
    """Returns a strategy's name without its folder, its files, and itself unless a program."""
    if written.startswith(programs.PROGRAM):
        path, arguments = programs.split_command(written.partition(":")[2], Path())
        plugin = programs.read_program(path, [], shlex.join(arguments))
        return f"{programs.PROGRAM}{plugin.file} {shlex.join(arguments)}".strip(), plugin, None
    file, name = game_file_in(written) or (None, None)
    if not (file and name):
        raise BadInput(f"--strategy takes FILE.py:NAME or program:FILE, got {quoted(written)}.")
    plugin = Plugin.read(file)
    return f"{plugin.file}:{name}", plugin, plugin.strategy(name)
