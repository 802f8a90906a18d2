"""Adds the row groups of Parquet files to another, without decoding them.

Pages do not say where they lie, so they are copied as they are, and only the footer is rewritten.
"""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from parlour.warehouse.files.checksums import ENDING, footer_start
from parlour.warehouse.files.thrift import Struct, read_struct, struct_bytes

_MAGIC = b"PAR1"
"""How a Parquet file begins and ends."""

# The numbers that Apache Parquet's format gives to fields: in the footer,
_SCHEMA, _ROWS, _ROW_GROUPS = 2, 3, 4
# in a row group,
_COLUMNS, _GROUP_ROWS, _GROUP_OFFSET, _ORDINAL = 1, 3, 5, 7
# in one of its columns,
_METADATA = 3
# and in that column's metadata, for its first page of data and for its dictionary.
_PAGE_OFFSETS = (9, 11)


def append_row_groups(path: Path, others: Iterable[bytes]) -> None:
    """Adds to a file the rows of others with its schema. All are as `write_parquet` left them."""
    with path.open("r+b") as file:
        footer, end_of_pages = _footer_of(file)
        groups = [group for group in _groups_in(footer) if group[_GROUP_ROWS].value]
        file.seek(end_of_pages)
        for other in others:
            own, end_of_own = _footer_of(BytesIO(other))
            if own[_SCHEMA] != footer[_SCHEMA]:
                raise ValueError("rows with other columns cannot be added to a file")
            for group in _groups_in(own):
                _move(group, by=file.tell() - len(_MAGIC))
                groups.append(group)
            file.write(other[len(_MAGIC) : end_of_own])
        footer[_ROW_GROUPS].value.values = groups
        footer[_ROWS].value = sum(group[_GROUP_ROWS].value for group in groups)
        written = struct_bytes(footer)
        file.write(written + ENDING.pack(len(written), _MAGIC))
        file.truncate()


def _footer_of(file: BinaryIO) -> tuple[Struct, int]:
    """Gives a file's footer, and where it starts."""
    file.seek(start := footer_start(file))
    return read_struct(BytesIO(file.read())), start


def _groups_in(footer: Struct) -> list[Struct]:
    return list(footer[_ROW_GROUPS].value.values)


def _move(group: Struct, by: int) -> None:
    group.pop(_ORDINAL, None)  # Its place in the old file, which only encryption has a use for.
    group[_GROUP_OFFSET].value += by
    for column in group[_COLUMNS].value.values:
        metadata = column[_METADATA].value
        for number in metadata.keys() & _PAGE_OFFSETS:
            metadata[number].value += by
