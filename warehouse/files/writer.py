"""Stores the results of a run as they arrive."""

import threading
import time
from collections.abc import Mapping

import pyarrow as pa

from parlour.warehouse import BUNDLE_KIND_NAMED, RECORD_KIND_NAMED, GamesKind, Workspace
from parlour.warehouse.files.bundles import add_bundle
from parlour.warehouse.files.entrant_logs import EntrantLogs
from parlour.warehouse.files.kept_games import add_games
from parlour.warehouse.files.records import add_records
from parlour.warehouse.files.schemas import filled_in

_LONGEST_WAIT = 1.0
_MOST_BYTES = 32_000_000


class Writer:
    """Takes results by the name of their kind. Rows wait a moment, so that many make one file."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.logs = workspace, EntrantLogs(workspace)
        self._games: dict[GamesKind, list[pa.Table]] = {}
        self._records: dict[str, list[pa.Table]] = {}
        self._bytes, self._lock = 0, threading.Lock()
        self._since: float | None = None

    def add(self, kind: str, table: pa.Table) -> None:
        folder, _, game = kind.partition("/")
        with self._lock:
            if folder == GamesKind.FOLDER:
                self._games.setdefault(GamesKind(game), []).append(table)
            else:
                table = filled_in(table, RECORD_KIND_NAMED[kind].columns)
                self._records.setdefault(kind, []).append(table)
            self._bytes += table.get_total_buffer_size()
            self._since = self._since or time.monotonic()

    def add_bundle(
        self, kind: str, config_id: str, version: int, tables: Mapping[str, pa.Table]
    ) -> None:
        add_bundle(self.workspace, BUNDLE_KIND_NAMED[kind], config_id, version, tables)

    @property
    def is_due(self) -> bool:
        if (since := self._since) is None:
            return False
        return time.monotonic() - since > _LONGEST_WAIT or self._bytes > _MOST_BYTES

    def flush(self) -> None:
        """Writes all that waits. Any thread may call this."""
        with self._lock:
            # Kept games go first: a crash then leaves no counted game without its row.
            for games in list(self._games):
                add_games(self.workspace, games, self._games[games])
                del self._games[games]
            for name, records in RECORD_KIND_NAMED.items():
                if name in self._records:
                    add_records(self.workspace, records, pa.concat_tables(self._records[name]))
                    del self._records[name]
            self._bytes, self._since = 0, None
