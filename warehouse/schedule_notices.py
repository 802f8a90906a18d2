"""What the workspace knows of schedules: when each is next due, and whether it is being served."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from parlour.warehouse.run_records import is_held
from parlour.warehouse.workspace import Workspace


@dataclass(frozen=True)
class Notice:
    sweep: str
    cron: str
    timezone: str
    next_run: str


def file_of(workspace: Workspace, key: str, ending: str) -> Path:
    """`json` is the notice, `lock` is held while it is served, and `running` while it runs."""
    return workspace.root / "schedules" / f"{key}.{ending}"


def post(workspace: Workspace, key: str, notice: Notice) -> None:
    with workspace.writing(file_of(workspace, key, "json")) as partial:
        partial.write_text(json.dumps(asdict(notice), indent=2) + "\n")


def posted(workspace: Workspace, key: str) -> Notice | None:
    with suppress(OSError, ValueError, TypeError):
        return Notice(**json.loads(file_of(workspace, key, "json").read_bytes()))
    return None


def being_served(workspace: Workspace) -> list[Notice]:
    locks = sorted((workspace.root / "schedules").glob("*.lock"))
    notices = (posted(workspace, lock.stem) for lock in locks if is_held(lock))
    return [notice for notice in notices if notice]
