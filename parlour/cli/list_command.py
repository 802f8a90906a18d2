"""The command `list`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import Sheet, print_sheet, say, sheet_of, spelled, wrapped
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.games import agents
from parlour.warehouse import Workspace, workspace_at

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

    from parlour.games.contract import Game

_BY_PLAYERS = (
    "A default such as dead=100.0/80.0 depends on the number of players: the first value is for "
    "one, the second for two and so on, and the last for any more."
)


def list_all(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Only this game.")] = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """List the games with their options and strategies, the built-in sweeps, and the views."""
    from parlour.games.contract import all_games, game_named
    from parlour.tasks.keys import game_name, plain_name

    games = [game_named(game_name(game))] if game else list(all_games().values())
    parts = [part for each in games for part in _list_game(each, plain_name(game))]
    parts += [_list_algorithms()] if any(each.solving for each in games) else []
    parts += [] if game else [_list_sweeps(), _list_views(workspace_at(workspace))]
    if form or output:
        destination = Destination(form, output, workspace_at(workspace))
        destination.write_table(_as_one_table([part for part in parts if isinstance(part, Sheet)]))
        return
    for part in parts:
        if isinstance(part, Sheet):
            print_sheet(part, wraps=True)
        else:
            say(wrapped(f"{part}\n"))


def _as_one_table(sheets: Sequence[Sheet]) -> dict[str, list[str | None]]:
    """A row's `kind` is the heading of its first column, and its `name` what stands there."""
    rows = [
        {"table": sheet.title, "kind": sheet.columns[0], "name": row[0]}
        | dict(zip(sheet.columns[1:], row[1:], strict=True))
        for sheet in sheets
        for row in sheet.rows
    ]
    return {name: [row.get(name) for row in rows] for row in rows for name in row}


def _list_game(game: Game, written: object) -> Iterator[Sheet | str]:
    """Under a name that stands for some options, those are the defaults."""
    preset = game.presets.get(name := str(written))
    if preset:
        title = game.preset_titles.get(name, game.title)
        game = replace(game, name=name, title=title, other_names=(), presets={})
    if game.simulation and game.simulation.written:
        game = replace(game, name=game.simulation.written)
    if game.about:
        yield f"{game.title}. {game.about}"
    if game.simulation:
        names = " or ".join([game.name, *game.other_names, *game.presets])
        yield _list_options(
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
            for name, strategy in agents.strategies_of(game.simulation).items()
        ]
        note = _BY_PLAYERS * any("/" in parameters for _, _, parameters in rows)
        yield _sheet(f"{game.title}: strategies", ["strategy", "plays", "parameters"], rows, note)
    if game.solving:
        rules, title = game.solving.rules, f"{game.title}: parlour solve {game.name}"
        yield _list_options(title, rules.model_fields, preset(rules().seat_count) if preset else {})
    if game.advising:
        title = f"{game.title}: parlour advise {game.name}"
        yield _sheet(
            title,
            ["key", "meaning"],
            list(game.advising.keys.items()),
            f"For example: {game.advising.example}",
        )


def _list_options(
    title: str, fields: Mapping[str, FieldInfo], preset: Mapping[str, object]
) -> Sheet:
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
    return _sheet(title, ["option", "allowed", "default", "meaning"], rows)


def _list_algorithms() -> Sheet:
    from parlour.tasks.solving import SOLVERS

    title = "Algorithms: parlour solve GAME algorithm=auto target=1e-4 iterations=N"
    rows = [(name, solver.about) for name, solver in SOLVERS.items()]
    return _sheet(title, ["algorithm", "does"], rows)


def _list_sweeps() -> Sheet:
    from parlour.tasks.sweeps import built_in_sweeps

    rows = [
        (name, file.read_text(encoding="utf-8").partition("\n")[0].lstrip("# "))
        for name, file in built_in_sweeps().items()
    ]
    return _sheet("Built-in sweeps: parlour run SWEEP", ["sweep", "holds"], rows)


def _list_views(workspace: Workspace) -> Sheet:
    from parlour.results import catalog_of

    rows = [
        (view.name if view.arguments is None else f"{view.name}({view.arguments})", view.comment)
        for view in catalog_of(workspace).views
    ]
    return _sheet('Views: parlour sql "DESCRIBE VIEW"', ["view", "holds"], rows)


def _sheet(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[object]], note: str = ""
) -> Sheet:
    return replace(sheet_of(title, columns, rows), note=note)
