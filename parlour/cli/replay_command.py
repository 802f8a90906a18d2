"""The command `replay`, which plays a stored game again and checks that it ends as it did."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import BadInput
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.cli.screen import Left, ask, show
from parlour.warehouse import Workspace, workspace_at

if TYPE_CHECKING:
    from parlour.tasks import Configuration


def replay(
    config_id: Annotated[
        str, typer.Argument(metavar="CONFIG_ID", help="A configuration's id, or its beginning.")
    ],
    game_index: Annotated[
        str, typer.Argument(metavar="GAME_INDEX", help="The game's number, from 0.")
    ],
    trust: Annotated[
        bool, typer.Option("--trust", help="Run a plug-in's stored source without asking.")
    ] = False,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Show a simulated game move by move, or with --format give a row for each move."""
    from parlour.play import table_of_moves
    from parlour.tasks.keys import whole_number

    number, place = whole_number("GAME_INDEX", game_index, 0), workspace_at(workspace)
    if form is None and output is None:
        _show_game(place, config_id, number, trust=trust)
    else:
        destination = Destination(form, output, place)
        destination.write_table(table_of_moves(place, config_id, [number], trust=trust))


def _show_game(workspace: Workspace, prefix: str, game_index: int, *, trust: bool) -> None:
    from parlour.cli.waiting import tell_of_compiling
    from parlour.play import replayed

    tell_of_compiling()
    for lines in replayed(workspace, prefix, game_index, None if trust else _ask_leave):
        for line in lines:
            show(*line)


def _ask_leave(configuration: Configuration) -> None:
    from parlour.games.contract import yes_or_no

    sources = [each for plugin in configuration.plugins for each in plugin.sources.items()]
    files = [*(file for file, _ in sources), *(each.file for each in configuration.data_files)]
    show(
        f"This game needs code that is stored in the workspace: "
        f"{', '.join(dict.fromkeys(files))}. It can do whatever you can, so run it only if "
        "you trust where the workspace came from."
    )
    try:
        agreed = ask(
            "Run it? (yes/no/show)",
            lambda text: yes_or_no(text or "no"),
            "yes runs the code, no leaves, and show prints it.",
            {"show": lambda: "\n".join(f"# {file}\n{source}" for file, source in sources)},
        )
    except Left:
        agreed = False
    if not agreed:
        raise BadInput("the stored plug-in was not run. To run it unasked, give --trust.")
