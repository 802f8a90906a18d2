"""Who sits at the table: the `strategy` and `seats` keys, and their parameters."""

from __future__ import annotations

import itertools
import math
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from parlour.base import BadInput, quoted, spelled, unknown
from parlour.games import agents
from parlour.games.contract import Rules, simulation_of
from parlour.tasks import SeatChoice, programs
from parlour.tasks.keys.game_names import game_name, rules_for
from parlour.tasks.keys.parse_values import axis, by_name, is_list, parse_number, plain_name
from parlour.tasks.keys.parse_values import whole_number
from parlour.tasks.keys.validate_options import validated
from parlour.tasks.plugins import Plugin

if TYPE_CHECKING:
    from parlour.games.compiler import Strategy

TRAINING = "training"


@dataclass(frozen=True)
class Entrant:
    """A strategy as a block names it, with the axes that it was given there."""

    name: str
    strategy: Strategy
    plugin: Plugin | None
    axes: Mapping[str, Sequence[Any]]
    pin: str = ""
    """The mark after its name, which picks the policies or weights that it plays."""

    def seat(self, given: Mapping[str, Any], players: int) -> SeatChoice:
        parameters = self.strategy.parameters
        defaults = {key: parameter.default_for(players) for key, parameter in parameters.items()}
        weights = _training_id(given.get(TRAINING)) if self.strategy.takes_weights else None
        solve = {key: _solve_value(key, given[key]) for key in self._solve_keys if key in given}
        given = {key: value for key, value in given.items() if key in parameters}
        model = validated(self.name, parameter_model(self.strategy), {**defaults, **given})
        values = model.model_dump()
        changed = [f"{key}={spelled(v)}" for key, v in values.items() if v != defaults[key]]
        changed += [f"{key}={spelled(value)}" for key, value in solve.items()]
        changed += [f"{TRAINING}={weights}"] if weights else []
        mark = self.plugin.plugin_id[:6] if self.plugin else self.pin
        name = self.name + f"@{mark}" * bool(mark) + f"({', '.join(changed)})" * bool(changed)
        at_default = (key for key in values if values[key] == defaults[key])
        unstated = frozenset(key for key in at_default if parameters[key].is_added_later)
        policies = () if self.strategy.takes_policy_tables else None
        weights = "" if weights and self.pin else weights
        return SeatChoice(
            self.name, values | solve, name, self.plugin, unstated, policies, weights, self.pin
        )

    @property
    def keys(self) -> list[str]:
        """What can be given in parentheses after its name."""
        return [
            *self.strategy.parameters,
            *self._solve_keys,
            *[TRAINING] * self.strategy.takes_weights,
        ]

    @property
    def _solve_keys(self) -> Sequence[str]:
        from parlour.games.layout_games import SOLVE_KEYS, SOLVED

        return SOLVE_KEYS if self.strategy is SOLVED else ()


def _solve_value(key: str, written: object) -> object:
    """In one spelling, so that equal solves make equal seats."""
    if key == "algorithm":
        return plain_name(str(written).replace("+", "_plus"))
    if key in ("iterations", "seed"):
        return whole_number(key, written, int(key == "iterations"))
    return written if (number := parse_number(written)) is None else float(number)


def _training_id(written: object) -> str:
    text = "" if written is None else str(written).strip().lower()
    if written is not None and not re.fullmatch("[0-9a-f]{1,16}", text):
        raise BadInput(
            f"{TRAINING} takes a config_id from the view trainings, or its beginning, "
            f"got {quoted(written)}."
        )
    return text


@dataclass(frozen=True)
class Lineup:
    """One strategy for every seat, or with `by_seat` one for each."""

    entrants: Sequence[Entrant]
    by_seat: bool
    shared: Mapping[str, Sequence[Any]]
    """The `strategy.` axes, which move together for all the entrants that have the parameter."""

    @property
    def count(self) -> int:
        axes = [self.shared, *(entrant.axes for entrant in self.entrants)]
        return math.prod(map(count_of, axes))

    def tables(self, players: int) -> Iterator[tuple[SeatChoice, ...]]:
        for shared in product_of(self.shared):
            choices = [
                [entrant.seat({**shared, **own}, players) for own in product_of(entrant.axes)]
                for entrant in self.entrants
            ]
            for seats in itertools.product(*choices):
                yield seats if self.by_seat else seats * players


def count_of(axes: Mapping[str, Sequence[Any]]) -> int:
    return math.prod(map(len, axes.values()))


def product_of(axes: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))


@cache
def parameter_model(strategy: Strategy) -> type[BaseModel]:
    fields: dict[str, Any] = {
        key: (parameter.annotation, Field()) for key, parameter in strategy.parameters.items()
    }
    config = ConfigDict(allow_inf_nan=False, protected_namespaces=())
    return create_model("Parameters", __config__=config, **fields)


class Roster:
    """Finds a game's strategies by name, among its own and in files."""

    def __init__(self, game: str, folder: Path) -> None:
        self.game, self._written = game_name(game), game
        self.simulation = simulation_of(self.game)
        self.folder = folder
        self._plugins: dict[str, Plugin] = {}
        self._programs: dict[tuple[object, ...], Plugin] = {}

    @property
    def strategies(self) -> Mapping[str, Strategy]:
        """The built-in ones."""
        return agents.strategies_of(self.simulation)

    def plugin(self, file: str) -> Plugin:
        if file not in self._plugins:
            self._plugins[file] = Plugin.read(self.folder / Path(file).expanduser())
        return self._plugins[file]

    def rules(self, given: Mapping[str, Any]) -> Rules:
        rules: Rules = rules_for(self._written, self.simulation.rules, given)
        return rules

    def refuse_unsolvable(self, lineup: Lineup, rules: Rules) -> None:
        """Raises `BadInput` if an entrant needs solves that cannot be made under these rules."""
        for entrant in lineup.entrants:
            if entrant.strategy.takes_policy_tables:
                self.simulation.rounds_played_by(entrant.name, rules)

    def lineups(self, keys: Mapping[str, Any]) -> list[Lineup]:
        """Reads `strategy`, `seats` and every `strategy.<parameter>` among a block's keys."""
        if "seats" in keys and "strategy" in keys:
            raise BadInput("give either strategy or seats, not both.")
        if "seats" in keys:
            tables = [(table, True) for table in _tables(keys["seats"])]
        else:
            named = axis("strategy", keys.get("strategy", self.simulation.default_strategy))
            tables = [(seats_in(each), len(seats_in(each)) > 1) for each in named]
        seated = [([self.entrant(each) for each in table], by_seat) for table, by_seat in tables]

        prefixed = {key: value for key, value in keys.items() if key.startswith("strategy.")}
        shared = {key.partition(".")[2]: axis(key, v) for key, v in prefixed.items()}
        known = _parameters([entrant for entrants, _ in seated for entrant in entrants])
        for key in shared.keys() - known:
            raise unknown("strategy parameter", key, known)
        return [
            Lineup(
                entrants, by_seat, {k: v for k, v in shared.items() if k in _parameters(entrants)}
            )
            for entrants, by_seat in seated
        ]

    def entrant(self, written: object) -> Entrant:
        table = as_table(written)
        text = table.pop("name", None)
        if callable(text) or hasattr(text, "rules"):
            raise BadInput(
                "a strategy cannot be passed as an object, as it must travel to workers and be "
                'stored with its results. Put it in a file, and name it as "mine.py:mine". '
                "In a notebook, begin its cell with %%writefile mine.py."
            )
        if not isinstance(text, str):
            raise BadInput(
                'a strategy is a name, or a table with one such as { name = "simple", reach = 4 }, '
                f"got {quoted(written)}."
            )
        marked = re.fullmatch(r"(.*)@([0-9a-fA-F]{6})\s*", text)
        text, mark = (marked[1], marked[2].lower()) if marked else (text, "")
        plugin: Plugin | None
        if text.strip().startswith(programs.PROGRAM):
            name, strategy, plugin = self._program(text, table)
        elif plain_name(text) not in self.strategies and programs.is_program(self.folder / text):
            raise BadInput(f"{text} is a program, so write {quoted(programs.PROGRAM + text)}.")
        else:
            name, strategy, plugin = self._plugged(text) if ".py" in text else self._built_in(text)
        _check_mark(mark, name, strategy, plugin)
        if strategy.memory_size and not self.simulation.clears_memory:
            raise BadInput(f"{name} asks for scratch memory, which {self.game} does not offer.")
        axes = {key: axis(key, value) for key, value in table.items()}
        entrant = Entrant(name, strategy, plugin, axes, "" if plugin else mark)
        for key in table.keys() - entrant.keys:
            raise unknown(f"parameter of {name}", key, entrant.keys)
        return entrant

    def _built_in(self, text: str) -> tuple[str, Strategy, None]:
        name, strategies = plain_name(text), self.strategies
        if name not in strategies:
            raise unknown("strategy", text, strategies)
        return name, strategies[name], None

    def _plugged(self, text: str) -> tuple[str, Strategy, Plugin]:
        written = re.fullmatch(r"\s*(.+\.py)\s*:\s*(\w+)\s*", text)
        if not written:
            raise BadInput(f'a plug-in is written "my_rules.py:cautious", got {quoted(text)}.')
        file, name = written.groups()
        plugin = self.plugin(file)
        strategy = plugin.strategy(name)
        if not plays(strategy, self.game):
            raise BadInput(f"{file}:{name} is not a strategy for {self.game}.")
        return f"{plugin.file}:{name}", strategy, plugin

    def _program(self, text: str, table: dict[str, Any]) -> tuple[str, Strategy, Plugin]:
        """Takes `files` out of its table, and leaves all its arguments there as one line."""
        path, first = programs.split_command(text.partition(":")[2], self.folder)
        files, more = table.pop("files", []), table.pop("args", "")
        files = list(map(str, files)) if is_list(files) else str(files).split()
        more = shlex.join(map(str, more)) if is_list(more) else str(more)
        if arguments := f"{shlex.join(first)} {more}".strip():
            table["args"] = arguments
        if (key := (path, arguments, *files)) not in self._programs:
            self._programs[key] = programs.read_program(path, files, arguments)
        plugin = self._programs[key]
        return f"{programs.PROGRAM}{plugin.file}", programs.program_of(plugin), plugin


def _check_mark(mark: str, name: str, strategy: Strategy, plugin: Plugin | None) -> None:
    if plugin and not plugin.plugin_id.startswith(mark):
        raise BadInput(
            f"{name} is now @{plugin.plugin_id[:6]}, and not @{mark}. To play that version, put "
            "its files back. They are in: parlour sql "
            f"\"SELECT file, source FROM plugins WHERE plugin_id LIKE '{mark}%'\""
        )
    if mark and not (plugin or strategy.takes_policy_tables or strategy.takes_weights):
        raise BadInput(f"{name} has only one version, so it takes no @{mark}.")


def as_table(written: object) -> dict[str, Any]:
    """Reads a strategy into a table.

    A strategy is a name, a table, or a name with values as labels show it: `simple(reach=4)`.
    """
    if isinstance(written, Mapping):
        return by_name(written)
    call = isinstance(written, str) and re.fullmatch(r"(.+)\(([^()]*=[^()]*)\)\s*", written)
    if not call:
        return {"name": written}
    pairs = (pair.partition("=") for pair in call[2].split(","))
    return {"name": call[1], **{plain_name(key): value for key, _, value in pairs}}


def as_text(table: Mapping[str, Any]) -> str:
    """Writes a strategy's table as `as_table` reads it."""
    given = ", ".join(f"{key}={spelled(value)}" for key, value in table.items() if key != "name")
    return f"{table['name']}({given})" if given else str(table["name"])


def with_strategy(keys: Mapping[str, Any], strategy: object) -> dict[str, Any]:
    """A block's keys, with the strategy or strategies that a command or a call names apart."""
    if strategy == []:
        return dict(keys)
    if "strategy" in by_name(keys):
        raise BadInput("name the strategies either by themselves or with strategy=, not both.")
    return {**keys, "strategy": strategy}


def plays(strategy: Strategy, game: str) -> bool:
    """Whether a strategy answers the questions that a game asks."""
    simulation = simulation_of(game)
    if isinstance(strategy, agents.StateStrategy):
        return simulation.has_state
    usual = simulation.strategies()[simulation.default_strategy]
    is_asked = not isinstance(usual, agents.StateStrategy)
    return is_asked and strategy.rules.keys() == usual.rules.keys()


def _parameters(entrants: Sequence[Entrant]) -> dict[str, None]:
    return dict.fromkeys(key for entrant in entrants for key in entrant.keys)


def seats_in(written: Any) -> list[Any]:
    """Splits `a+b` into seats.

    A `+` parts two seats, unless it is in parentheses or in a folder's name such as `c++/`.
    """
    return re.split(r"\+(?![+/]|[^(]*\))", written) if isinstance(written, str) else [written]


def _tables(seats: Any) -> list[list[Any]]:
    """Reads `seats` into tables.

    `seats` is one table or a list of them, and a table is a list or `a+b`.
    """
    items = list(seats) if is_list(seats) else [seats]
    is_axis = not items or any(is_list(item) or len(seats_in(item)) > 1 for item in items)
    tables = axis("seats", items) if is_axis else [items]
    return [list(table) if is_list(table) else seats_in(table) for table in tables]
