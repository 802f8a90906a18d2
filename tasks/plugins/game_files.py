"""A game in a user's file, which is a plug-in too."""

from __future__ import annotations

import traceback
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from parlour.base import BadInput, unknown
from parlour.games import agents, plain_games
from parlour.games.contract import CarriedGame, Game
from parlour.tasks.plugins.finding_data import PACKAGE_PREFIX
from parlour.tasks.plugins.sources import Plugin


class GameFile(CarriedGame):
    """The name `race`, for the game that users call `race.py`."""

    plugin: Plugin
    class_name: str

    @classmethod
    def read(cls, file: Path, class_name: str | None = None) -> GameFile:
        """Runs the file. The class need not be named if the file has only one game."""
        plugin = Plugin.read(file)
        games = plain_games.games_among(plugin.names())
        if not games:
            raise BadInput(
                f"{file} defines no game, which is a subclass of GameState from parlour.games. "
                "`parlour new --game FILE` writes one to start from."
            )
        if class_name is None and len(games) > 1:
            raise BadInput(f"{file} has several games. Name one: {file}:{', '.join(games)}.")
        if (class_name := class_name or next(iter(games))) not in games:
            raise unknown(f"game in {file}", class_name, games)
        apart = class_name if len(games) > 1 else None
        written = f"{plugin.file}:{apart}" if apart else plugin.file
        game = cls.named(plain_games.stored_name(file.stem, apart), written, class_name, plugin)
        game.game()  # Refuses what is no whole game.
        return game

    @classmethod
    def named(cls, name: str, written: str, class_name: str, plugin: Plugin) -> GameFile:
        """Runs nothing."""
        game = cls(name)
        game.written, game.class_name, game.plugin = written, class_name, plugin
        game.mark = plugin.plugin_id[:6]
        return game

    @property
    def params(self) -> Mapping[str, str]:
        return {"name": self.written, "class": self.class_name, "plugin_id": self.plugin.plugin_id}

    def game(self) -> Game:
        return _game(self, self.plugin.plugin_id, self.class_name)


def carried_game(name: str, params: Mapping[str, str], plugins: Mapping[str, Plugin]) -> str:
    """Gives the game that a stored configuration's `params` stand for. Runs nothing."""
    if "plugin_id" in params:
        return GameFile.named(name, params["name"], params["class"], plugins[params["plugin_id"]])
    return plain_games.OpenSpielGame.named(params["name"].partition(":")[2], params["version"])


def authors_fault(error: BaseException) -> str | None:
    """Words an error in a game that was played in this process, unless it is Parlour's own."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith(PACKAGE_PREFIX)]
    if not own:
        return f"the game {error}." if isinstance(error, agents.GameFault) else None
    where = f"{own[-1].filename.partition('/')[2]}, line {own[-1].lineno}"
    return f"the game {agents.deed_of(error).rstrip('.')} ({where}):\n    {own[-1].line}"


@lru_cache(maxsize=64)
def _game(file: GameFile, _plugin_id: str, class_name: str) -> Game:
    return plain_games.game_of_class(file, file.plugin.names()[class_name])
