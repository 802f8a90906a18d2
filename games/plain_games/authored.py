"""Makes a game of the subclass of `GameState` that an author has written."""

import inspect
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError, create_model, model_validator

from parlour.base import BadInput
from parlour.games.contract import CarriedGame, Game, GameState, Rules, all_games
from parlour.games.plain_games.descriptions import NAME, CarriedRules, Description, options_of
from parlour.games.plain_games.reporting import OF_RIVALS
from parlour.games.plain_games.simulation import REVISION, PlainSimulation

STARTER = Path(__file__).with_name("starter.py")
"""The file that `parlour new --game` copies."""
MOST_PLAYERS = 64
TAKEN = frozenset({
    "game", "games", "seed", "strategy", "seats", "seat", "keep_games", "precision", "time_limit",
    "stop_after", "metric", "against", "trials", "game_index", "moves", "simulations", "label",
    "config_id", "params", "revision", "is_current", "source", "player", "first_seat", "seats_held",
    "wins", "tie_pct", "position", "tables", "on_error", "weights", "level",
    *(figure.name + end for figure in OF_RIVALS for end in ("", "_ci_low", "_ci_high")),
})  # fmt: skip
"""The keys and columns of Parlour's own, which no option may be named."""
_ARGUMENTS = {
    "__init__": "self, rules, rng",
    "legal_moves": "self",
    "apply": "self, move, rng",
    "view": "self, seat",
    "payoffs": "self",
    "redeal": "self, seat, rng",
}
_KINDS_OF_BLOCK = ("solve", "train", "exploit", "playtest")
"""A summary is named after a game or after one of these."""


def games_among(names: Mapping[str, object]) -> dict[str, type[GameState]]:
    """Gives the games that a module defines, or if it defines none, those that it imports."""
    found = {
        name: each
        for name, each in names.items()
        if isinstance(each, type) and issubclass(each, GameState)
        if not each.__module__.startswith("parlour.")
    }
    whole = {name: each for name, each in found.items() if not _unwritten(each)} or found
    return {n: each for n, each in whole.items() if each.__module__ == names["__name__"]} or whole


def stored_name(stem: str, class_name: str | None) -> str:
    """Gives the name of a file's results and views. `class_name` is for a file of several games."""
    from slugify import slugify

    name = slugify(stem, separator="_")
    own = slugify(re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", class_name or ""), separator="_")
    if own and own.replace("_", "") != name.replace("_", ""):
        name = f"{name}_{own}".lstrip("_")
    name = name if name[:1].isalpha() else f"game_{name}".rstrip("_")
    games = all_games().values()
    taken = {other for game in games for other in (game.name, *game.other_names, *game.presets)}
    is_taken = name in taken or name in _KINDS_OF_BLOCK or name.startswith("openspiel_")
    return f"my_{name}" if is_taken else name


def game_of_class(name: CarriedGame, kind: type[GameState]) -> Game:
    """Plays nothing. Raises `BadInput` if the class lacks a method, or its options cannot serve."""
    written = name.written
    if lacking := _unwritten(kind):
        raise BadInput(f"{kind.__name__} in {written} lacks the method {' and '.join(lacking)}.")
    try:
        _check_arguments(kind)
        rules = _rules_of(kind)
        rules.__game__, options = name, options_of(rules)
    except BadInput as error:
        raise BadInput(f"{written}: {error}") from None
    said = getattr(kind, "rivals", None)
    rivals = "players" in options and (said if isinstance(said, bool) else rules().seat_count > 1)
    description = Description(
        written=written,
        title=re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", kind.__name__),
        about=" ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split()),
        rivals=rivals,
        revision=REVISION,
        options=options,
    )
    return PlainSimulation(name, description, rules, kind).as_game()


def _unwritten(kind: type[GameState]) -> list[str]:
    inherited = (n for n in ("__init__", "apply") if getattr(kind, n) is getattr(GameState, n))
    return sorted({*kind.__abstractmethods__, *inherited})


def _check_arguments(kind: type[GameState]) -> None:
    for name, arguments in _ARGUMENTS.items():
        method = inspect.getattr_static(kind, name)
        if not inspect.isfunction(function := getattr(method, "fget", method)):
            continue
        try:
            inspect.signature(method).bind(*arguments.split())  # A property has no signature.
        except TypeError:
            line = function.__code__.co_firstlineno
            raise BadInput(f"in line {line}, write `def {name}({arguments})`.") from None


def _rules_of(kind: type[GameState]) -> type[CarriedRules]:
    given = getattr(kind, "Options", Rules)
    if not (isinstance(given, type) and issubclass(given, Rules)):
        raise BadInput("write `class Options(Rules)`, with Rules from parlour.games.")
    try:
        given.model_rebuild()
    except Exception as error:
        raise BadInput(f"its Options cannot be read: {str(error).splitlines()[0]}") from None
    for key, field in given.model_fields.items():
        if not re.match(NAME, key):
            raise BadInput(f"the option {key} must be named in lower case, such as hand_size.")
        if key in TAKEN:
            raise BadInput(f"{key} is a key or a column of Parlour's own, so rename that option.")
        if field.is_required():
            raise BadInput(f"the option {key} needs a default.")
    bases: Any = _Checked, given
    rules: type[CarriedRules] = create_model("Options", __base__=bases)
    try:
        rules(**rules().model_dump(warnings=False))
    except ValidationError as errors:
        first = errors.errors()[0]
        what = f"the default of {first['loc'][0]} is" if first["loc"] else "the defaults are"
        raise BadInput(f"{what} not allowed. {first['msg'].rstrip('.')}.") from None
    return rules


class _Checked(CarriedRules):
    @model_validator(mode="after")
    def _has_seats(self) -> Self:
        if type(self.seat_count) is not int or not 1 <= self.seat_count <= MOST_PLAYERS:
            raise ValueError(f"a game takes 1 to {MOST_PLAYERS} players, got {self.seat_count}")
        return self
