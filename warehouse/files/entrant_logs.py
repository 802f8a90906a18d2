"""Keeps what each entrant has printed in a file of its own."""

import re
import unicodedata

from parlour.base import LOG_LIMIT, digest, plain, storable
from parlour.warehouse import Workspace

_LONGEST_NAME = 200
"""In bytes."""
_FULL = f"\n[The log is full at {LOG_LIMIT:,} characters. The rest of this run's is dropped.]\n"


class EntrantLogs:
    """The logs of one run. Each replaces what an earlier run has left for the same entrant."""

    def __init__(self, workspace: Workspace) -> None:
        self.folder = workspace.root / "logs" / "entrants"
        self.lengths: dict[str, int] = {}
        """By entrant, the characters that it has printed."""

    def add(self, entrant: str, text: str) -> None:
        if (before := self.lengths.get(entrant, 0)) >= LOG_LIMIT:
            return
        self.lengths[entrant] = before + len(text)
        shown = plain(storable(text))[: LOG_LIMIT - before]
        self.folder.mkdir(parents=True, exist_ok=True)
        file = self.folder / f"{_file_name(entrant)}.log"
        with file.open("a" if before else "w", encoding="utf-8") as log:
            log.write(shown + _FULL * (self.lengths[entrant] >= LOG_LIMIT))


def _file_name(entrant: str) -> str:
    """Gives a name that any file system takes, and that no other entrant gets."""
    written = entrant.replace(", ", ",")
    name = re.sub(r"[^\w.@=,()-]+", "_", unicodedata.normalize("NFC", written)).lstrip(".-")
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    is_faithful = name == written.replace(":", "_") and name == name.lower()
    return name if is_faithful else f"{name}-{digest(entrant)[:6]}"
