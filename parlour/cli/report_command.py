"""The command `report`."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.base import BadInput, say
from parlour.cli import arguments
from parlour.cli.output import check_output
from parlour.flows.runtime import workspace_at


def report(
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Else report.html in the workspace."),
    ] = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Write all current results as one HTML page, which needs no network."""
    from parlour.reports import write_report

    place = workspace_at(workspace)
    if output is None and not place.exists:
        place.create()
    file = output or place.report
    if file.resolve() != place.report.resolve():
        check_output(file, place)
    try:
        write_report(place, file)
    except PermissionError as error:
        raise BadInput(f"cannot write to {file}: {error.strerror}. Choose with --output.") from None
    if file.is_file():
        say(f"Report: {file.absolute()}")
