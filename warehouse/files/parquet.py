"""Result files: writing one, and reading one that may be damaged."""

import os
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from parlour.warehouse import Workspace

Content = TypeVar("Content")

DAMAGED = "is damaged, and the next run that asks for its results will work them out again"


def files_of(workspace: Workspace, kind: str) -> list[Path]:
    """Oldest first."""
    return sorted((workspace.results / kind).glob("*.parquet"))


def add_file(
    workspace: Workspace, kind: str, table: pa.Table, notes: Mapping[str, str] | None = None
) -> Path:
    """`notes` go into the file's footer."""
    file = workspace.results / kind / f"{time.time_ns():016x}-{uuid.uuid4().hex[:8]}.parquet"
    with workspace.writing(file) as partial:
        write(table.replace_schema_metadata(notes), partial)
    return file


def write(table: pa.Table, path: Path) -> None:
    counters = [name for name in table.column_names if name == "game_index"]
    pq.write_table(
        table,
        path,
        compression="zstd",
        row_group_size=2**18,
        write_page_checksum=True,
        use_dictionary=not counters or [n for n in table.column_names if n not in counters],
        column_encoding=dict.fromkeys(counters, "DELTA_BINARY_PACKED") or None,
    )
    _seal(path)


def read(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read(columns)


def footer(path: Path) -> pq.FileMetaData:
    """Reads the whole file, for its checksums, only if it has been touched since it was sealed."""
    if path.stat().st_mtime_ns % 10**9:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            for _ in file.iter_batches():
                pass
        _seal(path)
    return pq.read_metadata(path)


def _seal(path: Path) -> None:
    """Sets its time to a whole second, which any later write will spoil."""
    with suppress(OSError):
        second = int(path.stat().st_mtime)
        os.utime(path, (second, second))


def intact(
    workspace: Workspace, paths: Sequence[Path], reader: Callable[[Path], Content]
) -> dict[Path, Content]:
    """Reads each path, and sets aside those that prove damaged. Hold the workspace's lock."""
    contents = {}
    for path in paths:
        try:
            contents[path] = reader(path)
        except MemoryError:
            raise
        except (OSError, ValueError, pa.ArrowException) as error:
            if getattr(error, "errno", None):  # The system's trouble, not the file's.
                raise
            workspace.set_aside(path, DAMAGED)
    return contents


def joined(tables: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables, promote_options="permissive")
