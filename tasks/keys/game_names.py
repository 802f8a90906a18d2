"""The names of the games, and the options that some of those names stand for."""

from collections.abc import Mapping
from typing import Any

from parlour.base import BadInput, quoted, spelled, unknown
from parlour.games.contract import RulesT, all_games, game_named
from parlour.tasks.keys.parse_values import is_list, plain_name
from parlour.tasks.keys.validate_options import validated


def game_name(written: object) -> str:
    if is_list(written):
        raise BadInput(f"a block has one game, got {quoted(written)}. Write a block for each.")
    games = all_games().values()
    names = {other: game.name for game in games for other in (*game.other_names, *game.presets)}
    names |= {name: name for name in all_games()}
    if plain_name(written) not in names:
        raise unknown("game", written, sorted(names))
    return names[plain_name(written)]


def rules_for(written: str, model: type[RulesT], given: Mapping[str, Any]) -> RulesT:
    """The rules that a user gave, on top of those that their name for the game stands for."""
    game = game_name(written)
    preset = game_named(game).presets.get(plain_name(written))
    if preset is None:
        return validated(game, model, given)
    seats = validated(game, model, {k: given[k] for k in given.keys() & {"players"}}).seat_count
    usual = {key: value for key, value in preset(seats).items() if key in model.model_fields}
    return validated(game, model, {**usual, **given})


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
