"""What the workspace knows of schedules: when each is due, and whether it is served and on time."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from parlour.warehouse.living_locks import is_held
from parlour.warehouse.workspace import Workspace

_GRACE = timedelta(minutes=2)
"""How long after it is due a run may start."""


@dataclass(frozen=True)
class Notice:
    sweep: str
    cron: str
    timezone: str
    next_run: str
    is_paused: bool = False
    last_due: str | None = None
    """The earliest time that had passed, as this was written, with no run started since."""
    pauses_on_stop: bool = True
    """Whether its writer paused the deployment as it stopped, which earlier releases did."""


@dataclass(frozen=True)
class ScheduleState:
    notice: Notice
    file: Path
    is_served: bool
    overdue_since: datetime | None


def schedule_file(workspace: Workspace, key: str, ending: str) -> Path:
    """A schedule's file: `json` is its notice, `lock` is held to serve it, `running` to run it.

    `started` is touched as a run starts.
    """
    return workspace.root / "schedules" / f"{key}.{ending}"


def post_notice(workspace: Workspace, key: str, notice: Notice) -> None:
    with workspace.writing(schedule_file(workspace, key, "json")) as partial:
        partial.write_text(json.dumps(asdict(notice), indent=2) + "\n")


def posted_notice(workspace: Workspace, key: str) -> Notice | None:
    with suppress(OSError, ValueError, TypeError):
        notice = Notice(**json.loads(schedule_file(workspace, key, "json").read_bytes()))
        for time in filter(None, [notice.next_run, notice.last_due]):
            datetime.fromisoformat(time)
        return notice
    return None


def has_started_since(workspace: Workspace, key: str, time: datetime) -> bool:
    started = schedule_file(workspace, key, "started")
    return started.exists() and started.stat().st_mtime > time.timestamp()


def schedule_states(workspace: Workspace) -> list[ScheduleState]:
    """Those of all schedules that have been served in this workspace."""
    states = []
    for file in sorted((workspace.root / "schedules").glob("*.json")):
        if notice := posted_notice(workspace, file.stem):
            late = _overdue_since(workspace, file.stem, notice)
            states.append(ScheduleState(notice, file, is_held(file.with_suffix(".lock")), late))
    return states


def _overdue_since(workspace: Workspace, key: str, notice: Notice) -> datetime | None:
    if notice.is_paused or is_held(schedule_file(workspace, key, "running")):
        return None
    times = (datetime.fromisoformat(t) for t in (notice.last_due, notice.next_run) if t)
    missed = (time.astimezone() for time in times if not has_started_since(workspace, key, time))
    return next((time for time in missed if time < datetime.now(UTC) - _GRACE), None)
