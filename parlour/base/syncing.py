"""Makes what has been written outlast a power cut."""

import fcntl
import os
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
