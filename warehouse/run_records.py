"""The record of each run: a JSON file, beside a lock that its process holds while it lives."""

import json
import uuid
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from parlour.warehouse.workspace import Workspace


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@dataclass
class Run:
    sweep: str
    version: str
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    status: str = "running"
    started_at: str = field(default_factory=now)
    finished_at: str | None = None
    error: str | None = None
    configurations: int = 0
    failures: int = 0
    games_played: int = 0
    games_per_second: float = 0.0
    progress_pct: float | None = None


class RunRecord:
    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace = workspace
        self.run = run
        self._file = workspace.runs / f"{run.run_id}.json"
        self._alive = FileLock(self._file.with_suffix(".lock"), thread_local=False)
        with workspace.locked():
            workspace.runs.mkdir(exist_ok=True)
            self._alive.acquire()
            self.save()

    def save(self) -> None:
        _save(self.workspace, self._file, asdict(self.run))

    def finish(self, status: str, error: str | None) -> None:
        self.run.status, self.run.error, self.run.finished_at = status, error, now()
        self.save()

    def release(self) -> None:
        """If the run's end could not be saved, the lock file stays and marks it interrupted."""
        with self.workspace.locked():
            self._alive.release()
            settle(self.workspace)


def is_held(lock: Path) -> bool:
    """Whether a living process holds a lock file."""
    try:
        with FileLock(lock, blocking=False):
            return False
    except Timeout:
        return True


def all_alive(workspace: Workspace) -> bool:
    """Whether runs are under way, and none has died without a word."""
    locks = list(workspace.runs.glob("*.lock"))
    return bool(locks) and all(map(is_held, locks))


def settle(workspace: Workspace) -> None:
    """Marks as interrupted each run whose process is gone. Hold the workspace's lock."""
    for file, run in _read(workspace).items():
        if run["status"] == "running" and not is_held(file.with_suffix(".lock")):
            last_sign = datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat()
            end = {"status": "interrupted", "finished_at": last_sign, "error": "Its process died."}
            _save(workspace, file, run | end)
    for lock in workspace.runs.glob("*.lock"):
        if not is_held(lock):
            lock.unlink(missing_ok=True)


def read_all(workspace: Workspace) -> list[dict[str, Any]]:
    return list(_read(workspace).values())


def _read(workspace: Workspace) -> dict[Path, dict[str, Any]]:
    runs = {}
    for file in sorted(workspace.runs.glob("*.json")) if workspace.exists else ():
        try:
            runs[file] = asdict(Run(**json.loads(file.read_bytes())))
        except (ValueError, TypeError):
            workspace.set_aside(file, "is damaged, which costs no results")
    return runs


def _save(workspace: Workspace, file: Path, run: dict[str, Any]) -> None:
    with workspace.writing(file) as partial:
        partial.write_text(json.dumps(run, indent=2) + "\n")
