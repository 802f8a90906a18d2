"""Stores the results of a run as they arrive."""

import threading
import time
from collections.abc import Mapping

import pyarrow as pa

from parlour.base import EncodedGames
from parlour.warehouse import BUNDLE_KIND_NAMED, RECORD_KIND_NAMED, Workspace
from parlour.warehouse.files.bundles import add_bundle
from parlour.warehouse.files.entrant_logs import EntrantLogs
from parlour.warehouse.files.kept_games import add_encoded_games, grouped_for_files
from parlour.warehouse.files.records import add_records
from parlour.warehouse.files.schemas import filled_in

_LONGEST_WAIT = 1.0
_MOST_BYTES = 32_000_000


class Writer:
    """Takes results by the name of their kind. Rows wait a moment, so that many make one file."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.logs = workspace, EntrantLogs(workspace)
        self._games: set[EncodedGames] = set()
        self._records: dict[str, list[pa.Table]] = {}
        self._bytes, self._lock = 0, threading.Lock()
        self._since: float | None = None

    def add(self, kind: str, table: pa.Table) -> None:
        table = filled_in(table, RECORD_KIND_NAMED[kind].columns)
        with self._lock:
            self._records.setdefault(kind, []).append(table)
            self._note_waiting(table.get_total_buffer_size())

    def add_games(self, games: EncodedGames) -> None:
        with self._lock:
            self._games.add(games)
            self._note_waiting(len(games.parquet))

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
            for group in list(grouped_for_files(self._games)):
                add_encoded_games(self.workspace, group)
                self._games.difference_update(group)
            for name, records in RECORD_KIND_NAMED.items():
                if name in self._records:
                    add_records(self.workspace, records, pa.concat_tables(self._records[name]))
                    del self._records[name]
            self._bytes, self._since = 0, None

    def _note_waiting(self, size: int) -> None:
        self._bytes += size
        self._since = self._since or time.monotonic()
