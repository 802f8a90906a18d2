"""Puts an error that nobody foresaw into a log, and words it in one line."""

import os
import platform
import sys
import tempfile
import traceback
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version

from parlour.base.addresses import without_secrets
from parlour.base.errors import BadInput, WorkFailed
from parlour.base.paths import storable
from parlour.base.user_cache import cache_folder


def worded(error: BaseException) -> str:
    """An error's own message if it is meant for users, and else the line that `logged` gives."""
    return str(error) if isinstance(error, BadInput | WorkFailed) else logged(error)


def logged(error: BaseException) -> str:
    """Writes the traceback to a new file, and gives a line that names the error and the file."""
    what = without_secrets(f"{type(error).__name__}: {error}").strip().partition("\n")[0][:300]
    lines = [f"parlour {version('parlour')}, Python {platform.python_version()}: {sys.argv}\n"]
    lines += traceback.format_exception(error)
    with suppress(OSError):
        folder = cache_folder() / "errors"
        folder.mkdir(exist_ok=True)
        handle, path = tempfile.mkstemp(".log", f"{datetime.now():%Y-%m-%d-%H%M%S}-", folder)
        with os.fdopen(handle, "w", encoding="utf-8") as log:
            log.write(storable(without_secrets("".join(lines))))
        return f"unexpected {what} (the log is {path})"
    return f"unexpected {what} (no log could be written)"
