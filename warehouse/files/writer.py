"""Gathers arriving results for a moment, so that many small ones make one file."""

import time

import pyarrow as pa

from parlour.warehouse import Workspace
from parlour.warehouse.files import kept_games, parquet

_LONGEST_WAIT = 1.0
_MOST_BYTES = 32_000_000


class Writer:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._waiting: dict[str, list[pa.Table]] = {}
        self._bytes = 0
        self._since = 0.0

    def add(self, kind: str, table: pa.Table) -> None:
        if not self._waiting:
            self._since = time.monotonic()
        self._waiting.setdefault(kind, []).append(table)
        self._bytes += table.get_total_buffer_size()

    @property
    def is_due(self) -> bool:
        late = time.monotonic() - self._since > _LONGEST_WAIT
        return bool(self._waiting) and (late or self._bytes > _MOST_BYTES)

    def flush(self) -> None:
        # Kept games go first: a crash then leaves no counted game without its row.
        for kind in sorted(self._waiting, key=lambda kind: not kind.startswith(kept_games.PREFIX)):
            store = kept_games.add if kind.startswith(kept_games.PREFIX) else parquet.add_file
            store(self.workspace, kind, parquet.joined(self._waiting[kind]))
            del self._waiting[kind]
        self._bytes = 0
