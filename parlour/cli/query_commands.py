"""The commands `sql` and `summary`."""

import itertools
from typing import Annotated

import typer

from parlour.base import print_sheet, say, wrapped
from parlour.cli import arguments
from parlour.cli.output import Destination, with_destination
from parlour.cli.runs import show_findings, show_policies
from parlour.warehouse import Workspace


@with_destination
def sql(
    destination: Destination,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="`parlour list` shows the views.")],
) -> None:
    """Query the warehouse, read-only."""
    destination.write_query(query)


@with_destination
def summary(
    destination: Destination,
    since: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="Only what changed since: 7d, a date, or a run's id."),
    ] = None,
    policies: arguments.Policies = False,
) -> None:
    """Print the tables of all current results, and what they show."""
    from parlour.results import Selection, far_from_exact, findings_of, read_results, rows_sql
    from parlour.results import sheets

    place = destination.workspace
    if policies:
        destination.refuse_unless_for_reading("--policies", "the view policies")
    if since is not None:
        _show_changes(place, since, destination)
        return
    if not destination.is_for_reading:
        destination.write_query(read_results(place, lambda db: rows_sql(db, Selection())))
        return
    found = read_results(place, lambda connection: sheets(connection, Selection()))
    for sheet in found:
        print_sheet(sheet)
    if not found:
        say(f"There are no current results in {place.root}. Try: parlour run baseline")
        return
    if policies:
        show_policies(place, None)
    shown, warnings = read_results(
        place, lambda db: (findings_of(db, Selection()), far_from_exact(db, None))
    )
    show_findings([each.text for each in shown])
    for warning in warnings:
        place.warn(warning)


def _show_changes(place: Workspace, since: str, destination: Destination) -> None:
    from parlour.results import Change, changes_since, moment_meant, read_results

    moment = read_results(place, lambda connection: moment_meant(connection, since))
    changes = read_results(place, lambda connection: changes_since(connection, moment))
    if not destination.is_for_reading:
        destination.show_rows("", Change._fields, changes)
        return
    start = f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"
    if not changes:
        say(f"No clear lead, target, proof or failure has changed since {start}.")
        return
    say(f"What changed since {start}:")
    for (run_id, sweep, time), own in itertools.groupby(changes, lambda each: each[:3]):
        say(f"\n{time.astimezone():%a %b %d %H:%M}, {sweep} (run {run_id})")
        say(wrapped("\n".join(f"- {each.text}" for each in own)))
