"""Small kinds of result, such as configurations: added a file at a time, and read whole."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from parlour.warehouse import Workspace
from parlour.warehouse.files import parquet

MERGE_AT = 8
"""The number of small files of one kind at which they are merged."""


def read_all(
    workspace: Workspace, kind: str, columns: Sequence[str] | None = None
) -> pa.Table | None:
    """The same row may come more than once."""
    files = parquet.files_of(workspace, kind)
    tables = parquet.intact(workspace, files, lambda file: parquet.read(file, columns))
    return parquet.joined(list(tables.values())) if tables else None


def config_ids(workspace: Workspace, kind: str) -> set[str]:
    table = read_all(workspace, kind, ["config_id"])
    return set(table["config_id"].unique().to_pylist()) if table else set()


def rewrite(workspace: Workspace, kind: str, change: Callable[[pa.Table], pa.Table]) -> None:
    """Replaces a kind's files with one. A crash midway leaves rows doubled, which readers allow."""
    tables = parquet.intact(workspace, parquet.files_of(workspace, kind), parquet.read)
    if tables:
        if table := change(parquet.joined(list(tables.values()))):
            parquet.add_file(workspace, kind, table)
        for file in tables:
            file.unlink()


def is_crowded(workspace: Workspace, kind: str) -> bool:
    return len(parquet.files_of(workspace, kind)) >= MERGE_AT
