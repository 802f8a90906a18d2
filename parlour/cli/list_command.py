"""The command `list`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import print_sheet
from parlour.cli import arguments
from parlour.flows.runtime import built_in_sweeps

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

    from parlour.games.contract import Game


def list_all(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Only this game.")] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """List the games with their options and strategies, the built-in sweeps, and the views."""
    from parlour.games.contract import all_games
    from parlour.tasks.sweeps import game_name

    games = [all_games()[game_name(game)]] if game else list(all_games().values())
    for each in games:
        _list_game(each)
    if any(each.solving for each in games):
        _list_algorithms()
    if not game:
        _list_sweeps()
        _list_views()


def _list_game(game: Game) -> None:
    from parlour.base import sheet_of, spelled

    if game.simulation:
        names = " or ".join([game.name, *game.other_names, *game.presets])
        _list_options(
            f"{game.title}: parlour simulate {names}",
            game.simulation.rules.model_fields,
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
        print_sheet(
            sheet_of(f"{game.title}: strategies", ["strategy", "plays", "parameters"], rows)
        )
    if game.solving:
        _list_options(f"{game.title}: parlour solve {game.name}", game.solving.rules.model_fields)


def _list_options(title: str, fields: Mapping[str, FieldInfo]) -> None:
    from parlour.base import sheet_of, spelled
    from parlour.tasks.sweeps import allowed

    rows = [
        (
            key,
            allowed(field),
            "" if field.default_factory else spelled(field.default),
            field.description,
        )
        for key, field in fields.items()
    ]
    print_sheet(sheet_of(title, ["option", "allowed", "default", "meaning"], rows))


def _list_algorithms() -> None:
    from parlour.base import sheet_of
    from parlour.tasks.cfr import ALGORITHMS

    title = "Algorithms: parlour solve GAME algorithm=auto target=1e-4 iterations=N"
    rows = [(name, algorithm.about) for name, algorithm in ALGORITHMS.items()]
    print_sheet(sheet_of(title, ["algorithm", "does"], rows))


def _list_sweeps() -> None:
    from parlour.base import sheet_of

    rows = [
        (name, file.read_text(encoding="utf-8").partition("\n")[0].lstrip("# "))
        for name, file in built_in_sweeps().items()
    ]
    print_sheet(sheet_of("Built-in sweeps: parlour run SWEEP", ["sweep", "holds"], rows))


def _list_views() -> None:
    from parlour.base import sheet_of
    from parlour.flows.runtime import catalog

    rows = [
        (view.name if view.arguments is None else f"{view.name}({view.arguments})", view.comment)
        for view in catalog().views
    ]
    print_sheet(sheet_of('Views: parlour sql "DESCRIBE VIEW"', ["view", "holds"], rows))
