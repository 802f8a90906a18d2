"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from parlour._cli import _options as options
from parlour._cli._querying import check_output
from parlour._places import workspace_at
from parlour._terminal import say
from parlour.games._errors import BadInput


def report(
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Else report.html in the workspace."),
    ] = None,
    workspace: options.Workspace = None,
) -> None:
    """Write all current results as one HTML page, which needs no network."""
    from parlour._report import NAME
    from parlour._report._page import write_report

    place = workspace_at(workspace)
    if output is None and not place.exists:
        place.create()
    file = output or place.root / NAME
    check_output(file)
    try:
        write_report(place, file)
    except PermissionError as error:
        raise BadInput(f"cannot write to {file}: {error.strerror}. Choose with --output.") from None
    if file.is_file():
        say(f"Report: {file.absolute()}")
