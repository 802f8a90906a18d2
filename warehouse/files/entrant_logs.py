"""Keeps what each entrant has printed in a file of its own."""

import re

from parlour.base import LOG_LIMIT, digest, plain, storable
from parlour.warehouse import Workspace

_LONGEST_NAME = 100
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
    name = re.sub(r"[^\w.@=,()-]+", "_", entrant.replace(", ", ","), flags=re.ASCII).lstrip(".-")
    is_faithful = name == entrant.replace(", ", ",").replace(":", "_") and name == name.lower()
    is_whole = is_faithful and len(name) <= _LONGEST_NAME
    return name if is_whole else f"{name[:_LONGEST_NAME]}-{digest(entrant)[:6]}"
