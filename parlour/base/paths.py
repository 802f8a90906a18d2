"""Paths as users give them, which are not Unicode if the locale cannot read their names."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from parlour.base.errors import BadInput

Location = str | os.PathLike[str]


def storable(text: str) -> str:
    """Makes text fit for UTF-8. A byte that is no part of a character is spelled out: `\\xe9`."""
    try:
        return text.encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:
        return text.encode(errors="backslashreplace").decode()


def refuse_unless_utf8(what: str, path: Path) -> None:
    """Refuses a path that could not be found again from its text, as stored or given to DuckDB."""
    with suppress(UnicodeEncodeError):
        if os.fsencode(path) == str(path).encode():
            return
    remedy = "Rename it." if sys.getfilesystemencoding() == "utf-8" else "Set PYTHONUTF8=1."
    raise BadInput(f"the path of {what}, {storable(str(path))}, is not read as UTF-8. {remedy}")
