"""Checksums over the whole of a Parquet file, whose own cover only the values in its pages.

Ours stand between the last page and the footer, where no reader looks.
"""

import os
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

_MARK = b"parlour1"
_SUMS = struct.Struct(f"<II{len(_MARK)}s")
"""The CRC-32 of all that comes before, that of all that comes after, and the mark."""
ENDING = struct.Struct("<I4s")
"""How a Parquet file ends: the length of its footer, and `PAR1`."""
_PIECE = 2**20


def add_checksums(path: Path) -> None:
    with path.open("r+b") as file:
        start = footer_start(file)
        pages = _checksum_of_first(start, file)
        footer = file.read()
        file.seek(start)
        file.write(_SUMS.pack(pages, zlib.crc32(footer), _MARK) + footer)


def verify_checksums(path: Path, *, pages_too: bool) -> bool:
    """Raises `ValueError` if a checksum fails. False if the file, being older, has none."""
    with path.open("rb") as file:
        start = footer_start(file) - _SUMS.size
        if start < 0:
            return False
        file.seek(start)
        pages, footer, mark = _SUMS.unpack(file.read(_SUMS.size))
        if mark != _MARK:
            return False
        if zlib.crc32(file.read()) != footer:
            raise ValueError("its footer has changed")
        if pages_too and _checksum_of_first(start, file) != pages:
            raise ValueError("its pages have changed")
        return True


def footer_start(file: BinaryIO) -> int:
    end = file.seek(0, os.SEEK_END) - ENDING.size
    if end < 0:
        raise ValueError("it is cut short")
    file.seek(end)
    length: int = ENDING.unpack(file.read())[0]
    return end - length


def _checksum_of_first(count: int, file: BinaryIO) -> int:
    file.seek(0)
    checksum = 0
    for done in range(0, count, _PIECE):
        checksum = zlib.crc32(file.read(min(_PIECE, count - done)), checksum)
    return checksum
