"""Keeps a sweep's schedule served: the server, the process that takes its runs, and the notice."""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout
from slugify import slugify

from parlour.base import BadInput, WorkFailed, cache_folder, digest, end_child, start_child
from parlour.flows.runtime.flow_thread import import_prefect
from parlour.flows.runtime.prefect_server import Server, prefect_server
from parlour.flows.runtime.running import RunOptions
from parlour.flows.runtime.timetable import Timetable
from parlour.warehouse import is_held, schedule_notices

_RETRY_AFTER = 10


@dataclass(frozen=True)
class Schedule:
    file: Path
    name: str
    timetable: Timetable
    stop_after: float | None
    setting: RunOptions

    @property
    def key(self) -> str:
        """Names the deployment. Two workspaces may schedule one file on one server."""
        place = digest(self.file, self.setting.workspace.root)[:6]
        return f"{slugify(self.file.stem, max_length=40) or 'sweep'}-{place}"

    def next_times(self, count: int) -> list[datetime]:
        import_prefect(Server(os.environ.get("PREFECT_API_URL", ""), cache_folder() / "prefect"))
        return self.timetable.after(datetime.now(UTC), count)

    def serve(self) -> None:
        """Until interrupted. Once it has begun, it outlasts the loss of its server."""
        workspace, watcher = self.setting.workspace, self.setting.watcher
        workspace.create()
        try:
            serving = FileLock(self._file("lock"), timeout=1).acquire()
        except Timeout:
            raise BadInput(f"{self.file} is on a schedule in this workspace already.") from None
        with serving:
            has_begun = False
            while True:
                unserved = self._first_unserved()
                with prefect_server(workspace, scheduling=True) as server:
                    is_up = server.wait_until_up()
                    if not is_up and not has_begun:
                        raise WorkFailed(f"the Prefect server at {server.api_url} does not answer.")
                    if is_up:
                        has_begun = True
                        self._serve_on(server, unserved)
                watcher.note(f"Prefect at {server.api_url} was lost. Trying again.")
                time.sleep(_RETRY_AFTER)

    def _serve_on(self, server: Server, unserved: datetime) -> None:
        from parlour.flows import schedule

        environment = {
            "PREFECT_LOGGING_LEVEL": "CRITICAL",
            **os.environ,
            **server.environment,
            schedule.ORDERS: json.dumps(self._orders(unserved)),
        }
        runner = start_child(schedule.__name__, env=environment, cwd=server.home)
        try:
            self.setting.watcher.note(f"Prefect UI: {server.ui_url}")
            self.setting.watcher.note(f"Serving the deployment {self.key}. Ctrl-C stops it.")
            due = datetime.now(UTC)
            processes = [process for process in (runner, server.process) if process]
            # A run that is under way is left to finish, whatever becomes of Prefect.
            while all(p.poll() is None for p in processes) or is_held(self._file("running")):
                if datetime.now(UTC) >= due:
                    due = self._post_notice()
                time.sleep(1)
        finally:
            end_child(runner, schedule.GRACE)

    def _orders(self, unserved: datetime) -> dict[str, object]:
        setting = self.setting
        return {
            "key": self.key,
            "name": self.name,
            "folder": str(Path.cwd()),
            "file": str(self.file),
            "workspace": str(setting.workspace.root),
            "cron": self.timetable.cron,
            "timezone": self.timetable.timezone,
            "stop_after": self.stop_after,
            "workers": setting.workers,
            "scheduler": setting.scheduler,
            "unserved": unserved.isoformat(),
        }

    def _first_unserved(self) -> datetime:
        """The time that was next when this timetable was last served, or else the next from now."""
        notice = schedule_notices.posted(self.setting.workspace, self.key)
        if notice and Timetable(notice.cron, notice.timezone) == self.timetable:
            return datetime.fromisoformat(notice.next_run)
        return self._post_notice()

    def _post_notice(self) -> datetime:
        [due], timetable = self.next_times(1), self.timetable
        notice = schedule_notices.Notice(
            self.name, timetable.cron, timetable.timezone, due.isoformat()
        )
        with suppress(OSError):  # A full disk may have room again by the next run.
            schedule_notices.post(self.setting.workspace, self.key, notice)
        return due

    def _file(self, ending: str) -> Path:
        return schedule_notices.file_of(self.setting.workspace, self.key, ending)
