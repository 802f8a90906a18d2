"""Says which games, options and bots a request may choose. None of them is a file or a program."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args, get_origin

from parlour.base import BadInput, heading_of, quoted, spelled, unknown
from parlour.games.contract import Advising, CarriedGame, Game, RecordFormat, Rules, Simulation
from parlour.games.contract import game_named
from parlour.play import LEVELS
from parlour.tasks.keys import game_name, limit, plain_name, rules_for, seats_in
from parlour.web.core import NotFound, Offers

_KEYS_OF_A_DEAL = ("seed", "game_index", "seat", "level")
_SEATS_OF_PEOPLE = ("you", "me", "human")
_KEYS_NOT_OFFERED = ("against", "deals", "simulations")
"""Of a position's keys, the first may name a plug-in, and the others ask for any amount of work."""


class Option(NamedTuple):
    """One of a game's options, as a form shows it."""

    key: str
    label: str
    about: str
    usual: str
    choices: Sequence[str]
    """None are listed for a number that has many values."""


@dataclass(frozen=True, kw_only=True)
class OfferedGame:
    name: str
    """What requests call it."""
    written: str
    """What the rest of Parlour calls it, which for a game in a file carries that file's code."""
    title: str
    game: Game
    simulation: Simulation[Any]
    advising: Advising[Any]
    plugins: Mapping[str, str]
    """The command line's bots, by the name under which each is offered."""

    @property
    def about(self) -> str:
        """The game in a line, with the options that its name stands for."""
        if self.name not in self.game.presets:
            return self.game.about
        named = [
            key if value is True else f"its own {key}" if value == self.name else f"{key} {value}"
            for key, value in self.rules({}).notable(()).items()
        ]
        return f"{self.game.title} with {', '.join(named)}."

    @property
    def records(self) -> RecordFormat[Any] | None:
        return self.simulation.record_format()

    @property
    def can_be_followed(self) -> bool:
        return bool(self.records and self.records.first_keys is not None)

    @property
    def position_keys(self) -> dict[str, str]:
        """The keys of a position, each with its meaning."""
        return {k: about for k, about in self.advising.keys.items() if k not in _KEYS_NOT_OFFERED}

    @property
    def bots(self) -> list[str]:
        """The levels and the plug-ins, if the game can have several players."""
        has_company = "players" in self.simulation.rules.model_fields
        return [*(LEVELS if self.simulation.levels else ()), *self.plugins] if has_company else []

    @property
    def options(self) -> list[Option]:
        """The options that are numbers or choices. Free text is left out: it could be a path."""
        usual, options = self.rules({}), []
        for key, field in self.simulation.rules.model_fields.items():
            least, most = limit(field, "ge"), limit(field, "le")
            choices: Iterable[object] = ()
            if field.annotation is bool:
                choices = True, False
            elif get_origin(field.annotation) is Literal:
                choices = get_args(field.annotation)
            elif field.annotation not in (int, float):
                continue
            elif field.annotation is int and least is not None and most and most - least < 20:
                choices = range(int(least), int(most) + 1)
            label, about = heading_of(key).capitalize(), field.description or ""
            shown = spelled(getattr(usual, key)), list(map(spelled, choices))
            options.append(Option(key, label, about, *shown))
        return options

    def rules(self, keys: Mapping[str, Any]) -> Rules:
        """Gives the rules that the options among some keys stand for."""
        model = self.simulation.rules
        given = {key: value for key, value in keys.items() if key in model.model_fields}
        rules: Rules = rules_for(self.written, model, given)
        return rules

    def checked(self, keys: Mapping[str, Any], others: Iterable[str] = ()) -> dict[str, Any]:
        """Gives the keys that are filled in, which must be offered options or among the others."""
        known = [*(option.key for option in self.options), *others]
        for key, value in keys.items():
            if key not in known:
                raise unknown("key", key, known)
            if not isinstance(value, str | int | float):
                raise BadInput(f"{key} takes one value, got {quoted(value)}.")
        return {key: value for key, value in keys.items() if str(value).strip()}

    def keys_for_play(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        """Gives the keys of `parlour.table` for those of a form or of a saved game."""
        keys = self.checked(keys, [*_KEYS_OF_A_DEAL, "strategy", "seats"])
        for key in keys.keys() & {"strategy", "seats"}:
            keys[key] = "+".join(map(self._bot, seats_in(str(keys[key]))))
        return keys

    def _bot(self, name: str) -> str:
        if name in self.plugins:
            return self.plugins[name]
        built_in = [*self.simulation.strategies(), *self.simulation.levels]
        if name in built_in or name in self.plugins.values() or name.lower() in _SEATS_OF_PEOPLE:
            return name
        raise unknown("bot", name, [*dict.fromkeys(built_in), *self.plugins])


class OfferedGames:
    """The installed games that can be played move by move, and those of the command line."""

    def __init__(self, offers: Offers) -> None:
        found = (_offered(name, written, offers) for name, written in offers.games.items())
        self._games = {each.name: each for each in found if each}

    def __iter__(self) -> Iterator[OfferedGame]:
        return iter(self._games.values())

    def named(self, name: str) -> OfferedGame:
        """Finds a game by any of its names. It never reads a file, as `game_name` would."""
        for each in self:
            file = each.written.written if isinstance(each.written, CarriedGame) else each.name
            names = each.name, file, *each.game.other_names
            if plain_name(name.rpartition("/")[2]) in map(plain_name, names):
                return each
        raise NotFound(unknown("game", name, self._games))


def _offered(name: str, written: str, offers: Offers) -> OfferedGame | None:
    game = game_named(found := game_name(written))
    if not (game.simulation and game.simulation.has_state and game.advising):
        return None
    return OfferedGame(
        name=str(name),
        written=found if isinstance(found, CarriedGame) else written,
        title=game.preset_titles.get(name, game.title),
        game=game,
        simulation=game.simulation,
        advising=game.advising,
        plugins=offers.strategies_for(found),
    )
