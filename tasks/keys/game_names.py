"""The names of the games, and the options that some of those names stand for."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from parlour.base import BadInput, quoted, spelled, unknown
from parlour.games import plain_games
from parlour.games.contract import CarriedGame, RulesT, all_games, game_named
from parlour.tasks.keys.parse_values import is_list, plain_name
from parlour.tasks.keys.validate_options import validated
from parlour.tasks.plugins import GameFile


def game_name(written: object, folder: Path = Path()) -> str:
    """Gives an installed game's name, or a `CarriedGame`. A file is looked for from `folder`."""
    if isinstance(written, CarriedGame):
        return written
    if is_list(written):
        raise BadInput(f"a block has one game, got {quoted(written)}. Write a block for each.")
    if file := game_file_in(written):
        return GameFile.read(folder / file[0], file[1])
    if theirs := re.fullmatch(r"open_?spiel_?:_?(.*)", plain_name(written)):
        game = plain_games.OpenSpielGame.named(theirs[1])
        game.game()  # Refuses one that cannot be played.
        return game
    games = all_games().values()
    names = {other: game.name for game in games for other in (*game.other_names, *game.presets)}
    names |= {name: name for name in all_games()}
    if plain_name(written) not in names:
        error = unknown("game", written, sorted(names))
        raise BadInput(f"{error} A game of your own is named by its file, such as mygame.py.")
    return names[plain_name(written)]


def game_file_in(written: object) -> tuple[Path, str | None] | None:
    """Gives the path and any class in a name such as `mygame.py:Race`, if it is a file's."""
    parts = re.fullmatch(r"\s*(.+\.py)\s*(?::\s*(\w+)\s*)?", str(written), re.DOTALL)
    return (Path(os.path.expanduser(parts[1])), parts[2]) if parts else None  # noqa: PTH111 (no error)


def rules_for(written: str, model: type[RulesT], given: Mapping[str, Any]) -> RulesT:
    """The rules that a user gave, on top of those that their name for the game stands for."""
    game = game_name(written)
    preset = game_named(game).presets.get(plain_name(written))
    if preset is None:
        return validated(game, model, given)
    seats = validated(game, model, {k: given[k] for k in given.keys() & {"players"}}).seat_count
    switched_on = {key for key in given if plain_name(given[key]) in ("true", "yes", "on", "1")}
    usual = {k: v for k, v in preset(seats, switched_on).items() if k in model.model_fields}
    return validated(game, model, {**usual, **given})


def refuse_unsolved_options(game: str, keys: Iterable[str]) -> None:
    """Raises `BadInput` for an option of the whole game that its solves know nothing of."""
    known = game_named(game)
    if known.simulation and known.solving:
        solved = known.solving.rules.model_fields
        for key in (k for k in keys if k in known.simulation.rules.model_fields.keys() - solved):
            raise BadInput(f"no solve allows for {key}. A solve takes: {', '.join(solved)}.")


def titled(game: str, label: str, options: Mapping[str, Any]) -> tuple[str, str]:
    """The title for a game with these options, and its label less those that the title implies."""
    known = game_named(game)
    usual = known.simulation.rules() if known.simulation else None
    for name, title in known.preset_titles.items():
        preset = known.presets[name](options.get("players", usual.seat_count if usual else 1))
        implied = {key: v for key, v in preset.items() if v != getattr(usual, key, None)}
        if implied.items() <= options.items():
            words = {f"{key}={spelled(value)}" for key, value in implied.items()}
            return title, " ".join(word for word in label.split(" ") if word not in words)
    return known.title, label
