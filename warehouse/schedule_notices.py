"""What the workspace knows of schedules: when each is next due, and whether it is being served."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from parlour.warehouse.run_records import is_held
from parlour.warehouse.workspace import Workspace


@dataclass(frozen=True)
class Notice:
    sweep: str
    cron: str
    timezone: str
    next_run: str
    is_paused: bool = False


def schedule_file(workspace: Workspace, key: str, ending: str) -> Path:
    """A schedule's file: `json` is its notice, `lock` is held to serve it, `running` to run it."""
    return workspace.root / "schedules" / f"{key}.{ending}"


def post_notice(workspace: Workspace, key: str, notice: Notice) -> None:
    with workspace.writing(schedule_file(workspace, key, "json")) as partial:
        partial.write_text(json.dumps(asdict(notice), indent=2) + "\n")


def posted_notice(workspace: Workspace, key: str) -> Notice | None:
    with suppress(OSError, ValueError, TypeError):
        notice = Notice(**json.loads(schedule_file(workspace, key, "json").read_bytes()))
        datetime.fromisoformat(notice.next_run)
        return notice
    return None


def schedules_being_served(workspace: Workspace) -> list[Notice]:
    locks = sorted((workspace.root / "schedules").glob("*.lock"))
    notices = (posted_notice(workspace, lock.stem) for lock in locks if is_held(lock))
    return [notice for notice in notices if notice]
