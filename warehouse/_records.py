"""Small kinds of result, such as configurations: added a file at a time, and read whole."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from parlour.warehouse import _parquet
from parlour.warehouse._workspace import Workspace

MERGE_AT = 8
"""The number of small files of one kind at which they are merged."""


def read_all(
    workspace: Workspace, kind: str, columns: Sequence[str] | None = None
) -> pa.Table | None:
    """The same row may come more than once."""
    files = _parquet.files_of(workspace, kind)
    tables = _parquet.intact(workspace, files, lambda file: _parquet.read(file, columns))
    return _parquet.joined(list(tables.values())) if tables else None


def config_ids(workspace: Workspace, kind: str) -> set[str]:
    table = read_all(workspace, kind, ["config_id"])
    return set(table["config_id"].unique().to_pylist()) if table else set()


def rewrite(workspace: Workspace, kind: str, change: Callable[[pa.Table], pa.Table]) -> None:
    """Replaces a kind's files with one. A crash midway leaves rows doubled, which readers allow."""
    tables = _parquet.intact(workspace, _parquet.files_of(workspace, kind), _parquet.read)
    if tables:
        if table := change(_parquet.joined(list(tables.values()))):
            _parquet.add_file(workspace, kind, table)
        for file in tables:
            file.unlink()


def is_crowded(workspace: Workspace, kind: str) -> bool:
    return len(_parquet.files_of(workspace, kind)) >= MERGE_AT
