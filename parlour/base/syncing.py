"""Makes what has been written outlast a power cut."""

import fcntl
import os
import uuid
from contextlib import suppress
from pathlib import Path


def sync(path: Path) -> None:
    """Waits until a file, or a folder's list of names, is on the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        # On macOS, fsync stops at the drive's own cache. Some file systems offer nothing more.
        if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
            with suppress(OSError):
                fcntl.fcntl(handle, full_sync)
                return
        os.fsync(handle)
    finally:
        os.close(handle)


def write_whole(file: Path, content: bytes) -> None:
    """Writes a file, so that a reader sees the old one or the new, never a part."""
    if file.exists() and not file.is_file():  # Such as /dev/stdout, which must not be replaced.
        file.write_bytes(content)
        return
    partial = file.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        sync(partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
