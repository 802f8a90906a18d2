"""Sends a command's rows where `--output` says, in the format that is meant."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from parlour.base import BadInput, plain, print_sheet, printable, say, sheet_of, taking, tell
from parlour.cli.arguments import Format, FormatChoice, Output, WorkspaceFolder
from parlour.warehouse import Workspace, workspace_at

_BY_ENDING = {
    ".csv": Format.csv,
    ".tsv": Format.tsv,
    ".json": Format.json,
    ".md": Format.markdown,
    ".parquet": Format.parquet,
    ".xlsx": Format.xlsx,
    ".txt": Format.table,
}


class Destination:
    """Where a command's table goes: printed for a person, or as rows in a format."""

    def __init__(self, form: Format | None, output: Path | None, workspace: Workspace) -> None:
        self._form = _chosen_format(form, output, workspace)
        self._output, self.workspace = output, workspace
        self.is_for_reading = self._form is Format.table and not output

    def say(self, text: str) -> None:
        """Prints prose, which stays out of the rows that a script reads."""
        (say if self.is_for_reading else tell)(text)

    def refuse_unless_for_reading(self, flag: str, instead: str) -> None:
        if not self.is_for_reading:
            raise BadInput(f"{flag} prints words, and so has no format. Query {instead} instead.")

    def write_query(self, query: str) -> None:
        """Writes the rows of a query on the warehouse."""
        from parlour.results import catalog_of
        from parlour.warehouse.snapshot import run_query

        _write(
            partial(run_query, self.workspace, catalog_of(self.workspace), query),
            self._form,
            self._output,
        )

    def write_table(self, columns: Any) -> None:
        """Writes an Arrow table, or lists by their names."""
        import pyarrow as pa

        from parlour.warehouse import over_tables

        with over_tables(given=pa.table(columns)) as connection:
            _write(lambda fetch: fetch(connection, "FROM given"), self._form, self._output)

    def show_rows(self, title: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """Prints them under a title if there are any, or else writes them."""
        if not self.is_for_reading:
            self.write_table({name: [row[n] for row in rows] for n, name in enumerate(columns)})
        elif rows:
            print_sheet(sheet_of(title, columns, rows))


def with_destination(command: Callable[..., None]) -> Callable[..., None]:
    """Has a command take `--format`, `--output` and `--workspace`, and get their `Destination`."""

    def read(
        form: FormatChoice = None, output: Output = None, workspace: WorkspaceFolder = None
    ) -> Destination:
        return Destination(form, output, workspace_at(workspace))

    return taking(read, command)


def _chosen_format(form: Format | None, output: Path | None, workspace: Workspace) -> Format:
    """The format that was asked for, or else that of the file's ending."""
    if output is None:
        if form in (Format.parquet, Format.xlsx):
            raise BadInput(f"--format {form} needs --output FILE.")
        return form or Format.table
    workspace.check_output(output)
    ending = output.suffix.lower() or ".txt"
    if form is None and ending not in _BY_ENDING:
        raise BadInput(
            f"cannot tell a format from the ending of {output}. "
            f"Use one of {', '.join(_BY_ENDING)}, or give --format."
        )
    return form or _BY_ENDING[ending]


def _write(run: Callable[[Callable[..., None]], None], form: Format, output: Path | None) -> None:
    """Has `run` export its rows to a scratch file first, so that a failure overwrites nothing."""
    from parlour.tables import export

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "rows")
        run(partial(export, form=form, file=scratch))
        if output is None:
            with scratch.open(encoding="utf-8", newline="") as lines:
                if form is Format.table:
                    sys.stdout.writelines(printable(line, sys.stdout) for line in lines)
                else:
                    sys.stdout.writelines(map(plain, lines) if sys.stdout.isatty() else lines)
            return
        with scratch.open("rb") as source, _opened(output) as destination:
            if destination.isatty():
                destination.writelines(plain(n.decode(errors="replace")).encode() for n in source)
            else:
                shutil.copyfileobj(source, destination)


def _opened(output: Path) -> BinaryIO:
    try:
        return output.open("wb")
    except OSError as error:
        raise BadInput(f"cannot write to {output}: {error.strerror}.") from None
