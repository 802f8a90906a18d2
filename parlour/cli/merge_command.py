"""The command `merge`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import BadInput, WorkFailed, counted
from parlour.cli.output import Destination, with_destination
from parlour.warehouse import OtherWorkspace, Workspace

if TYPE_CHECKING:
    from parlour.warehouse.files import Transfer

_COLUMNS = ["from", "config_id", "game", "label", "new_games", "new_iterations"]


@with_destination
def merge(
    destination: Destination,
    others: Annotated[
        list[Path], typer.Argument(metavar="OTHER...", help="The folders of other workspaces.")
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list what each would bring.")
    ] = False,
) -> None:
    """Bring other workspaces' results into this one. They are left untouched."""
    from parlour.reports import refresh_report
    from parlour.results import catalog_of
    from parlour.warehouse.files import Transfer
    from parlour.warehouse.snapshot import publish

    place = destination.workspace
    rows, lines, is_changed = [], [], False
    try:
        with place.locked():  # All are checked before any is brought in.
            transfers = [_checked(place, folder) for folder in dict.fromkeys(others)]
        if not dry_run:
            place.create()
        with place.locked():
            for planned in transfers:
                transfer = Transfer(place, planned.other) if is_changed else planned
                rows += (own := _rows_of(transfer))
                lines.append(_in_words(transfer, len(own), dry_run=dry_run))
                if not (dry_run or transfer.is_empty):
                    transfer.carry_out()
                    is_changed = True
    except FileNotFoundError as error:
        raise WorkFailed(
            f"{error.filename} went while it was being read, as it may under a run. "
            "Nothing is lost. Merge again."
        ) from None
    if is_changed:
        publish(place, catalog_of(place))
        refresh_report(place)
    destination.show_rows("Would be merged" if dry_run else "Merged", _COLUMNS, rows)
    for line in lines:
        destination.say(line)


def _checked(place: Workspace, folder: Path) -> Transfer:
    from parlour.results import catalog_of
    from parlour.warehouse.files import Transfer
    from parlour.warehouse.snapshot import opened

    other = OtherWorkspace(folder)
    if other.root.resolve() == place.root.resolve():
        raise BadInput(f"{folder} is this workspace itself. Choose another with --workspace.")
    with opened(
        other, catalog_of(other), rebuilt=True
    ):  # Which notices the files that are missing.
        return Transfer(place, other)


def _rows_of(transfer: Transfer) -> list[list[object]]:
    gains, rows = transfer.gains(), []
    for config in sorted(transfer.configs.to_pylist(), key=lambda row: (row["game"], row["label"])):
        if gain := gains.pop(config["config_id"], 0):
            amounts = [None, gain] if config["kind"] == "solve" else [gain, None]
            described = [config[name] for name in _COLUMNS[1:4]]
            rows.append([transfer.other.root.name, *described, *amounts])
    return rows


def _in_words(transfer: Transfer, configurations: int, *, dry_run: bool) -> str:
    if transfer.is_empty:
        return f"{transfer.other.root} has nothing that this workspace lacks."
    return (
        f"{transfer.other.root} {'would add' if dry_run else 'has added'} to "
        f"{counted(configurations, 'configuration')}, with {counted(len(transfer.runs), 'run')}."
    )
