"""Finds the folder for compiled code and other things that can be made again."""

import os
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def cache_folder() -> Path:
    """`PARLOUR_CACHE`, else the user's cache folder, else a private temporary one."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    preferred = Path(os.environ.get("PARLOUR_CACHE") or Path(user_cache, "parlour"))
    with suppress(OSError):
        preferred.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=preferred).close()
        return preferred.resolve()
    shared = Path(tempfile.gettempdir(), f"parlour-{os.getuid()}")
    shared.mkdir(mode=0o700, exist_ok=True)
    # Code is loaded from here, so a folder that someone else made will not do.
    return shared if shared.lstat().st_uid == os.getuid() else Path(tempfile.mkdtemp())


def read_cached(name: str) -> bytes | None:
    """What `write_cached` kept under a name, unless it is missing or damaged."""
    with suppress(OSError, zlib.error):
        return zlib.decompress((cache_folder() / f"{name}.z").read_bytes())
    return None


def write_cached(name: str, content: bytes) -> None:
    """Keeps something if there is room, compressed for the sake of the checksum that that adds."""
    with suppress(OSError):
        file = cache_folder() / f"{name}.z"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(zlib.compress(content, 1))
