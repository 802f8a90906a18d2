"""The command `list`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import print_sheet, say, sheet_of, wrapped
from parlour.cli import arguments

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

    from parlour.games.contract import Game

_BY_PLAYERS = (
    "A default such as dead=100.0/80.0 depends on the number of players: the first value is for "
    "one, the second for two and so on, and the last for any more."
)


def list_all(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Only this game.")] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """List the games with their options and strategies, the built-in sweeps, and the views."""
    from parlour.games.contract import all_games
    from parlour.tasks.keys import game_name, plain_name

    games = [all_games()[game_name(game)]] if game else list(all_games().values())
    for each in games:
        _list_game(each, plain_name(game))
    if any(each.solving for each in games):
        _list_algorithms()
    if not game:
        _list_sweeps()
        _list_views()


def _list_game(game: Game, written: object) -> None:
    """Under a name that stands for some options, those are the defaults."""
    from parlour.base import spelled

    preset = game.presets.get(name := str(written))
    if preset:
        title = game.preset_titles.get(name, game.title)
        game = replace(game, name=name, title=title, other_names=(), presets={})
    if game.about:
        say(wrapped(f"{game.title}. {game.about}\n"))
    if game.simulation:
        names = " or ".join([game.name, *game.other_names, *game.presets])
        _list_options(
            f"{game.title}: parlour simulate {names}",
            game.simulation.rules.model_fields,
            preset(game.simulation.rules().seat_count) if preset else {},
        )
        rows = [
            (
                name + (" (default)" if name == game.simulation.default_strategy else ""),
                strategy.about,
                " ".join(
                    f"{key}={spelled(each.default)}" for key, each in strategy.parameters.items()
                ),
            )
            for name, strategy in game.simulation.strategies().items()
        ]
        note = _BY_PLAYERS * any("/" in parameters for _, _, parameters in rows)
        _print(f"{game.title}: strategies", ["strategy", "plays", "parameters"], rows, note)
    if game.solving:
        rules, title = game.solving.rules, f"{game.title}: parlour solve {game.name}"
        _list_options(title, rules.model_fields, preset(rules().seat_count) if preset else {})
    if game.advising:
        title = f"{game.title}: parlour advise {game.name}"
        _print(
            title,
            ["key", "meaning"],
            list(game.advising.keys.items()),
            f"For example: {game.advising.example}",
        )


def _list_options(
    title: str, fields: Mapping[str, FieldInfo], preset: Mapping[str, object]
) -> None:
    from parlour.base import spelled
    from parlour.tasks.keys import allowed

    rows = [
        (
            key,
            allowed(field),
            "" if field.default_factory else spelled(preset.get(key, field.default)),
            field.description,
        )
        for key, field in fields.items()
    ]
    _print(title, ["option", "allowed", "default", "meaning"], rows)


def _list_algorithms() -> None:
    from parlour.tasks.solving import SOLVERS

    title = "Algorithms: parlour solve GAME algorithm=auto target=1e-4 iterations=N"
    rows = [(name, solver.about) for name, solver in SOLVERS.items()]
    _print(title, ["algorithm", "does"], rows)


def _list_sweeps() -> None:
    from parlour.tasks.sweeps import built_in_sweeps

    rows = [
        (name, file.read_text(encoding="utf-8").partition("\n")[0].lstrip("# "))
        for name, file in built_in_sweeps().items()
    ]
    _print("Built-in sweeps: parlour run SWEEP", ["sweep", "holds"], rows)


def _list_views() -> None:
    from parlour.results import catalog

    rows = [
        (view.name if view.arguments is None else f"{view.name}({view.arguments})", view.comment)
        for view in catalog().views
    ]
    _print('Views: parlour sql "DESCRIBE VIEW"', ["view", "holds"], rows)


def _print(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[object]], note: str = ""
) -> None:
    print_sheet(replace(sheet_of(title, columns, rows), note=note), wraps=True)
