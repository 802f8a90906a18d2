"""Writes one result file, and reads one that may be damaged."""

import base64
import os
import re
import time
import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from parlour.base import write_parquet
from parlour.warehouse import Workspace
from parlour.warehouse.files.checksums import add_checksums, verify_checksums
from parlour.warehouse.files.row_groups import append_row_groups

Content = TypeVar("Content")

MERGE_AT = 8
"""The number of small files of one kind at which they are merged."""

_NAME = re.compile(r"[0-9a-f]{16}-[0-9a-f]{8}\.parquet")
_DAMAGED = "is damaged, and the next run that asks for its results will work them out again"
_ALWAYS_CHECKED_BYTES = 2**20


def files_of(workspace: Workspace, folder: str) -> list[Path]:
    """A folder's result files, oldest first. One with a name that we never give is a stray."""
    found = (workspace.results / folder).glob("*.parquet")
    return sorted(file for file in found if _NAME.fullmatch(file.name))


def add_file(
    workspace: Workspace, folder: str, table: pa.Table, encoded: Sequence[bytes] = ()
) -> None:
    """Stores a table under a new name, as `write_file` does."""
    file = workspace.results / folder / f"{time.time_ns():016x}-{uuid.uuid4().hex[:8]}.parquet"
    with workspace.writing(file) as partial:
        write_file(table, partial, encoded)


def write_file(table: pa.Table, path: Path, encoded: Sequence[bytes] = ()) -> None:
    """Writes a table, and after it any rows of its schema that are `encoded` as Parquet already."""
    write_parquet(table, path)
    if encoded:
        append_row_groups(path, encoded)
    add_checksums(path)
    _seal(path)


def read_file(path: Path, columns: Collection[str]) -> pa.Table:
    """Checks and reads all of a file, which must have at least these columns."""
    has_checksums = verify_checksums(path, pages_too=True)
    with pq.ParquetFile(path, page_checksum_verification=not has_checksums) as file:
        _check_names(file.metadata, columns, has_checksums=has_checksums)
        table = file.read(use_threads=file.metadata.num_rows > 2**16)
        if len(table) != file.metadata.num_rows:
            raise ValueError("rows are missing")
        return table


def check_file(
    path: Path,
    columns: Collection[str],
    check_rows: Callable[[pa.Table], None] = lambda _: None,
    *,
    seals: bool = True,
) -> pq.FileMetaData:
    """Checks a file and gives its footer, which is all that is read of a large, untouched one.

    An older file has no checksum over its footer, so `check_rows` is to hold the two together.
    Unless it `seals` a touched file that proves whole, it changes nothing.
    """
    status = path.stat()
    is_touched = status.st_mtime_ns % 10**9 != 0
    in_full = is_touched or status.st_size < _ALWAYS_CHECKED_BYTES
    has_checksums = verify_checksums(path, pages_too=in_full)
    footer = pq.read_metadata(path)
    _check_names(footer, columns, has_checksums=has_checksums)
    if in_full and not has_checksums:
        check_rows(read_file(path, columns))
    if is_touched and seals:
        _seal(path)
    return footer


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
            workspace.set_aside(path, _DAMAGED)
    return contents


def _check_names(footer: pq.FileMetaData, columns: Collection[str], *, has_checksums: bool) -> None:
    names = footer.schema.to_arrow_schema().names
    if not set(columns) <= set(names):
        raise ValueError("a column is missing")
    # Arrow keeps a second copy of the schema in the footer, which stands in for a checksum.
    copy = None if has_checksums else (footer.metadata or {}).get(b"ARROW:schema")
    if copy and pa.ipc.read_schema(pa.py_buffer(base64.b64decode(copy))).names != names:
        raise ValueError("a column's name has changed")


def _seal(path: Path) -> None:
    """Sets its time to a whole second, which any later write will spoil."""
    with suppress(OSError):
        second = int(path.stat().st_mtime)
        os.utime(path, (second, second))
