"""Adds, reads and rewrites the files of a `RecordKind`. All but adding needs the lock."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from parlour.warehouse import RecordKind, Workspace
from parlour.warehouse.files.parquet import add_file, files_of, intact, read_file
from parlour.warehouse.files.schemas import conformed, filled_in, schema_of, table_of


def add_records(workspace: Workspace, kind: RecordKind, table: pa.Table) -> None:
    if table:
        add_file(workspace, kind.name, conformed(table, kind.columns))


def add_rows(workspace: Workspace, kind: RecordKind, rows: Sequence[Mapping[str, object]]) -> None:
    add_records(workspace, kind, table_of(rows, kind.columns))


def read_records(workspace: Workspace, kind: RecordKind) -> pa.Table:
    """All rows of a kind. The same row may come more than once."""
    tables = _tables(workspace, kind).values()
    return pa.concat_tables([schema_of(kind.columns).empty_table(), *tables])


def config_ids_in(workspace: Workspace, kind: RecordKind) -> set[str]:
    return set(read_records(workspace, kind)["config_id"].unique().to_pylist())


def rewrite_records(
    workspace: Workspace, kind: RecordKind, change: Callable[[pa.Table], pa.Table]
) -> None:
    """Replaces a kind's files with one. A crash midway leaves rows doubled, which readers allow."""
    if tables := _tables(workspace, kind):
        add_records(workspace, kind, change(pa.concat_tables(tables.values())))
        for file in tables:
            file.unlink()


def _tables(workspace: Workspace, kind: RecordKind) -> dict[Path, pa.Table]:
    def read(file: Path) -> pa.Table:
        table = filled_in(read_file(file, kind.columns.keys() - kind.added_later), kind.columns)
        if any(table[name].null_count for name in kind.key):
            raise ValueError("a row has no key")
        return table

    return intact(workspace, files_of(workspace, kind.name), read)
