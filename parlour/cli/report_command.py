"""The command `report`."""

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
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Write all current results as one HTML page, which needs no network."""
    from parlour.reports import write_report

    file = write_report(workspace_at(workspace), output)
    if file.is_file():
        say(f"Report: {file}")
