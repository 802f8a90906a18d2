"""The record of each run: a JSON file, beside a lock that its process holds while it lives."""

import json
import re
import uuid
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from parlour.base import storable
from parlour.warehouse.kinds import REAL, TEXT, TIME, WHOLE
from parlour.warehouse.living_locks import holding, is_held, remove_lock
from parlour.warehouse.workspace import Workspace

Status = Literal["running", "completed", "failed", "interrupted"]
_Text = Annotated[str, BeforeValidator(lambda v: storable(v) if isinstance(v, str) else v)]
_Time = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 2, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))
]
_Count = Annotated[int, Field(ge=0, lt=2**63)]
KILLED = "Its process died."
"""The error of a run that never recorded its own end."""
_NAME = re.compile(r"[0-9a-f]{12}")

RUN_COLUMNS = {
    "run_id": TEXT, "sweep": TEXT, "status": TEXT, "started_at": TIME, "finished_at": TIME,
    "version": TEXT, "error": TEXT, "configurations": WHOLE, "failures": WHOLE,
    "games_played": WHOLE, "games_per_second": REAL, "progress_pct": REAL, "blocks": f"{TEXT}[]",
    "cpu_seconds": REAL, "short_of_budget": WHOLE, "sweep_text": TEXT, "host": TEXT,
    "git_commit": TEXT,
}  # fmt: skip


class Run(BaseModel):
    """A run's record. One that does not fit these types is damaged."""

    model_config = ConfigDict(allow_inf_nan=False, validate_assignment=True, defer_build=True)

    sweep: _Text
    version: _Text
    run_id: str
    status: Status
    started_at: _Time
    finished_at: _Time | None = None
    error: _Text | None = None
    configurations: _Count = 0
    failures: _Count = 0
    games_played: _Count = 0
    games_per_second: float = 0.0
    progress_pct: float | None = None
    blocks: list[_Text] | None = None
    cpu_seconds: float | None = None
    short_of_budget: _Count | None = None
    sweep_text: _Text | None = None
    host: _Text | None = None
    git_commit: _Text | None = None
    prefect_url: Annotated[_Text | None, Field(exclude_if=lambda url: url is None)] = None
    """The flow run's page, if it ran in a flow."""

    @property
    def was_killed(self) -> bool:
        return self.status == "interrupted" and self.error == KILLED

    @property
    def shortfall_in_words(self) -> str:
        """A sentence on the budgets that its time did not meet, or nothing if it met them all."""
        short = self.short_of_budget or 0
        whose = "its budget" if short == 1 else "their budgets"
        return f"Time ran out with {short:,} short of {whose}. Run again to go on." * bool(short)


def new_run_id() -> str:
    return uuid.uuid4().hex[:12]


class RunRecord:
    """The record of a run that this process is making."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        self.workspace, self.run = workspace, run
        self._alive = ExitStack()
        with workspace.locked():
            workspace.runs.mkdir(exist_ok=True)
            self._alive.enter_context(holding(workspace.runs / f"{run.run_id}.lock"))
            self.save()

    def save(self) -> None:
        save_run(self.workspace, self.run)

    def finish(self, status: Status, error: str | None) -> None:
        self.run.status, self.run.error, self.run.finished_at = status, error, datetime.now(UTC)
        self.save()

    def release(self) -> None:
        """Frees the lock. A run whose end could not be saved is then marked as interrupted."""
        with self.workspace.locked():
            self._alive.close()
            settle_runs(self.workspace)


def run_locks(workspace: Workspace) -> list[Path]:
    """The lock files of the runs that are under way, and of any that died without a word."""
    return _named_as_ours(workspace, ".lock")


def settle_runs(workspace: Workspace) -> None:
    """Marks as interrupted each run whose process is gone. Hold the workspace's lock."""
    for run in read_runs(workspace):
        file = _file_of(workspace, run)
        if run.status == "running" and not is_held(file.with_suffix(".lock")):
            run.status, run.error = "interrupted", KILLED
            run.finished_at = max(run.started_at, datetime.fromtimestamp(file.stat().st_mtime, UTC))
            save_run(workspace, run)
    for lock in run_locks(workspace):
        if not is_held(lock):
            remove_lock(lock)


def read_runs(workspace: Workspace) -> list[Run]:
    """Every intact record, the earliest first. Damaged ones are set aside."""
    runs = []
    for file in _named_as_ours(workspace, ".json"):
        try:
            run = Run.model_validate(json.loads(file.read_bytes()))
            if run.run_id != file.stem:
                raise ValueError("it is another run's")
            runs.append(run)
        except (ValueError, RecursionError):
            workspace.set_aside(file, "is damaged, which costs no results")
    return sorted(runs, key=lambda run: run.started_at)


def _named_as_ours(workspace: Workspace, ending: str) -> list[Path]:
    files = workspace.runs.glob(f"*{ending}") if workspace.exists else ()
    return sorted(file for file in files if _NAME.fullmatch(file.stem))


def _file_of(workspace: Workspace, run: Run) -> Path:
    return workspace.runs / f"{run.run_id}.json"


def save_run(workspace: Workspace, run: Run) -> None:
    with workspace.writing(_file_of(workspace, run)) as partial:
        partial.write_text(json.dumps(run.model_dump(mode="json"), indent=2) + "\n")
