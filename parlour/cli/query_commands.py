"""The commands `sql` and `summary`."""

from typing import Annotated

import typer

from parlour.base import print_sheet, say
from parlour.cli import arguments
from parlour.cli.output import chosen_format, write_rows
from parlour.cli.results import show_findings, show_policies
from parlour.warehouse import workspace_at


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="`parlour list` shows the views.")],
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Query the warehouse, read-only."""
    place = workspace_at(workspace)
    write_rows(query, chosen_format(form, output, place), output, place)


def summary(
    policies: arguments.Policies = False, workspace: arguments.WorkspaceFolder = None
) -> None:
    """Print the tables of all current results, and what they show."""
    from parlour.results import Selection, catalog, far_from_exact, findings_of, sheets
    from parlour.warehouse.snapshot import reading

    place = workspace_at(workspace)
    found = reading(place, catalog(), lambda connection: sheets(connection, Selection()))
    for sheet in found:
        print_sheet(sheet)
    if not found:
        say(f"There are no current results in {place.root}. Try: parlour run baseline")
        return
    if policies:
        show_policies(place, None)
    shown, warnings = reading(
        place, catalog(), lambda db: (findings_of(db, Selection()), far_from_exact(db, None))
    )
    show_findings([each.text for each in shown])
    for warning in warnings:
        place.warn(warning)
