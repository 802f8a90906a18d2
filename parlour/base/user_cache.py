"""Finds the folder for compiled code and other things that can be made again."""

import os
import tempfile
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
