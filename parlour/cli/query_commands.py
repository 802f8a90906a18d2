"""`sql` and `summary`."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from parlour.base import BadInput, plain, print_sheet, say
from parlour.cli import arguments
from parlour.cli.arguments import Format
from parlour.flows.runtime import workspace_at

_BY_ENDING = {
    ".csv": Format.csv,
    ".json": Format.json,
    ".md": Format.markdown,
    ".parquet": Format.parquet,
}


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="`parlour list` shows the views.")],
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.Workspace = None,
) -> None:
    """Query the warehouse, read-only."""
    write_rows(query, chosen_format(form, output), output, workspace)


def summary(workspace: arguments.Workspace = None) -> None:
    """Print the tables of all current results."""
    from parlour.flows.runtime import sheets

    place = workspace_at(workspace)
    found = sheets(place)
    for sheet in found:
        print_sheet(sheet)
    if not found:
        say(f"There are no current results in {place.root}. Try: parlour run baseline")


def check_output(output: Path | None) -> None:
    if output and (output.is_dir() or not output.parent.is_dir()):
        why = "it is a folder" if output.is_dir() else f"there is no folder {output.parent}"
        raise BadInput(f"cannot write to {output}: {why}.")


def chosen_format(form: Format | None, output: Path | None) -> Format:
    check_output(output)
    form = form or _BY_ENDING.get(output.suffix.lower() if output else "", Format.table)
    if form is Format.parquet and not output:
        raise BadInput("--format parquet needs --output FILE.")
    return form


def write_rows(query: str, form: Format, output: Path | None, workspace: Path | None) -> None:
    """Rows go to a scratch file first, so that a query that fails midway overwrites nothing."""
    from parlour.flows.runtime import catalog
    from parlour.tables import export
    from parlour.warehouse import run_query

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "rows")
        run_query(
            workspace_at(workspace), catalog(), query, partial(export, form=form, file=scratch)
        )
        if output:
            with scratch.open("rb") as source, _opened(output) as destination:
                shutil.copyfileobj(source, destination)
            return
        with scratch.open(encoding="utf-8", newline="") as lines:
            sys.stdout.writelines(map(plain, lines) if sys.stdout.isatty() else lines)


def _opened(output: Path) -> BinaryIO:
    try:
        return output.open("wb")
    except OSError as error:
        raise BadInput(f"cannot write to {output}: {error.strerror}.") from None
