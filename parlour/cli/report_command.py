"""The commands `report` and `plot`."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.base import say
from parlour.cli import arguments
from parlour.warehouse import workspace_at


def report(
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Else report.html in the workspace."),
    ] = None,
    run: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this run. The id's beginning will do.")
    ] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Write all current results as one HTML page, which needs no network."""
    from parlour.reports import write_report

    file = write_report(workspace_at(workspace), output, run)
    if file.is_file():
        say(f"Report: {file}")


def plot(
    game: arguments.GameName,
    output: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf.")],
    pairs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KEY=VALUE]...",
            help="x=KEY y=FIGURE series=KEY panel=KEY, or kind=heat x=KEY y=KEY value=FIGURE. "
            "Any other key picks results.",
        ),
    ] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Draw stored results with their intervals. With no keys, it goes by what was swept.

    For example: parlour plot the_game x=hand_size y=perfect_pct series=min_play --output a.png
    """
    from parlour.reports import draw_plot

    draw_plot(game, arguments.parse_keys(pairs), workspace_at(workspace), output)
    say(f"Plot: {output}")
