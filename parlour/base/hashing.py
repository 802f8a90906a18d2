"""The hashes behind every id and cache key."""

import hashlib
from pathlib import Path
from stat import S_ISREG

from parlour.base.user_cache import read_cached, write_cached


def digest(*parts: object) -> str:
    """Sixteen hex digits that stand for the parts."""
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


def sha256_of(file: Path) -> str | None:
    """That of a file's content, or None if it is no file that can be read.

    A large file's is remembered until it is touched.
    """
    try:
        status = file.stat()
        if not S_ISREG(status.st_mode):
            return None
        is_large = status.st_size > 2**20
        name = f"sha256-{digest(file, status.st_ino, status.st_size, status.st_ctime_ns)}"
        if is_large and (known := read_cached(name)):
            return known.decode()
        with file.open("rb") as stream:
            found = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None
    if is_large:
        write_cached(name, found.encode())
    return found
