"""Keeps a sweep's schedule served: the server, the process that takes its runs, and the notice."""

import os
import time
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import Timeout
from slugify import slugify

from parlour.base import BadInput, WorkFailed, digest, end_child, start_child
from parlour.flows.execution import RunOptions
from parlour.flows.launching import PrefectServer, own_server, talking_to, users_server
from parlour.flows.launching import users_settings, without_retries
from parlour.flows.scheduling.failed_starts import telling_of_a_failed_start
from parlour.flows.scheduling.orders import TIME_TO_STORE, Pause, ScheduleOrders
from parlour.flows.scheduling.times import Timetable, on_the_clock
from parlour.tasks.sweeps import Notifying
from parlour.warehouse import Notice, has_started_since, holding, is_held, post_notice
from parlour.warehouse import posted_notice, schedule_file

_PROCESS = "parlour.flows.schedule"
_RETRY_AFTER = 10
_POLL_EVERY = 2
_ASK_OURS_EVERY, _ASK_THEIRS_EVERY = 5, 20
"""The seconds between requests for due runs, and for a pause. Prefect Cloud limits requests."""


@dataclass(frozen=True)
class Schedule:
    file: Path
    name: str
    timetable: Timetable
    stop_after: str | None
    options: RunOptions
    notifying: Notifying

    @property
    def key(self) -> str:
        """Names the deployment. Two workspaces may schedule one file on one server."""
        place = digest(self.file, self.options.workspace.root)[:6]
        return f"{slugify(self.file.stem, max_length=40) or 'sweep'}-{place}"

    def next_times(self, count: int) -> list[datetime]:
        with users_settings():
            return self.timetable.after(datetime.now(UTC), count)

    def serve(self) -> None:
        """Serves until interrupted. Once it has begun, it outlasts the loss of its server."""
        workspace, watcher = self.options.workspace, self.options.watcher
        with telling_of_a_failed_start(self.file):
            workspace.create()
        serving = ExitStack()
        try:
            serving.enter_context(holding(self._file("lock"), timeout=1))
        except Timeout:
            raise BadInput(f"{self.file} is on a schedule in this workspace already.") from None
        with serving, users_settings():
            theirs, has_begun, is_retry = users_server(), False, False
            while True:
                earlier, unserved = posted_notice(workspace, self.key), self._first_unserved()
                ours = own_server(workspace, scheduling=True, is_retry=is_retry)
                with nullcontext(theirs) if theirs else ours as server, talking_to(server):
                    is_up = server.wait_until_up()
                    if is_up:
                        has_begun = True
                        self._serve_on(server, unserved, self._pause_left_by(earlier))
                    elif not has_begun and (theirs or is_retry):
                        with telling_of_a_failed_start(self.file):
                            raise WorkFailed(
                                f"the Prefect server at {server.api_url} does not answer."
                            )
                is_retry = not is_up
                watcher.note(f"Prefect at {server.api_url} was lost. Trying again.")
                time.sleep(on_the_clock(_RETRY_AFTER))

    def _serve_on(self, server: PrefectServer, unserved: datetime, pause: Pause) -> None:
        from prefect.settings import get_current_settings

        ask_every = on_the_clock(_ASK_OURS_EVERY if server.process else _ASK_THEIRS_EVERY)
        environment = {
            # Each run shows itself. Prefect's own account of it goes to the server alone.
            "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
            "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
            **os.environ,
            **get_current_settings().to_environment_variables(exclude_unset=True),
            **self._orders(unserved, ask_every, pause).environment,
        }
        # Prefect puts the folder that it starts in on the path, so that is not the user's.
        runner = start_child(_PROCESS, env=environment, cwd=self._file("lock").parent)
        try:
            self.options.watcher.note(server.directions)
            self.options.watcher.note(f"Serving the deployment {self.key}. Ctrl-C stops it.")
            if pause:
                self.options.watcher.warn("it is paused. Resume it in Prefect's UI for it to run.")
            due, is_paused, asked_at = datetime.now(UTC), bool(pause), time.monotonic()
            # A run that is under way is left to finish, whatever becomes of Prefect.
            while (runner.poll() is None and not server.has_died) or is_held(self._file("running")):
                was_paused = is_paused
                if time.monotonic() - asked_at > ask_every and not is_held(self._file("running")):
                    found, asked_at = self._pause_in_prefect(), time.monotonic()
                    is_paused = is_paused if found is None else bool(found)
                if datetime.now(UTC) >= due or is_paused != was_paused:
                    due = self._post_notice(is_paused=is_paused)
                time.sleep(on_the_clock(_POLL_EVERY))
        finally:
            end_child(runner, TIME_TO_STORE)

    def _pause_left_by(self, earlier: Notice | None) -> Pause:
        """The pause to start with: Prefect's, or if that has forgotten it, the notice's."""
        was_paused = bool(earlier and earlier.is_paused)
        if earlier and earlier.pauses_on_stop and not was_paused:
            return Pause()
        found = self._pause_in_prefect()
        return Pause(of_deployment=was_paused) if found is None else found

    def _pause_in_prefect(self) -> Pause | None:
        from prefect import get_client

        with suppress(Exception), without_retries(3), get_client(sync_client=True) as client:
            deployment = client.read_deployment_by_name(f"sweep/{self.key}")
            is_active = any(each.active for each in deployment.schedules)
            return Pause(of_deployment=deployment.paused, of_schedule=not is_active)
        return None

    def _orders(self, unserved: datetime, ask_every: float, pause: Pause) -> ScheduleOrders:
        own = {"sweep": str(self.file), "stop_after": self.stop_after}
        return ScheduleOrders(
            key=self.key,
            name=self.name,
            folder=Path.cwd(),
            workspace=self.options.workspace.root,
            cron=self.timetable.cron,
            timezone=self.timetable.timezone,
            parameters=own | self.options.flow_parameters,
            unserved=unserved,
            ask_every=ask_every,
            pause=pause,
            notifying=self.notifying,
        )

    def _first_unserved(self) -> datetime:
        """The time that was next when this timetable was last served, or else the next from now."""
        notice = posted_notice(self.options.workspace, self.key)
        if notice and Timetable(notice.cron, notice.timezone) == self.timetable:
            return datetime.fromisoformat(notice.next_run)
        return self._post_notice(is_paused=bool(notice and notice.is_paused))

    def _post_notice(self, *, is_paused: bool) -> datetime:
        [due], cron, zone = self.next_times(1), self.timetable.cron, self.timetable.timezone
        last_due = None if is_paused else self._last_due()
        notice = Notice(self.name, cron, zone, due.isoformat(), is_paused, last_due, False)
        with suppress(OSError):  # A full disk may have room again by the next run.
            post_notice(self.options.workspace, self.key, notice)
        return due

    def _last_due(self) -> str | None:
        """What the next notice keeps of the times that have passed, to tell if a run is overdue."""
        notice = posted_notice(self.options.workspace, self.key)
        if not notice or notice.is_paused:
            return None
        for due in filter(None, [notice.last_due, notice.next_run]):
            time = datetime.fromisoformat(due)
            if not has_started_since(self.options.workspace, self.key, time):
                return due if time.timestamp() <= datetime.now(UTC).timestamp() else None
        return None

    def _file(self, ending: str) -> Path:
        return schedule_file(self.options.workspace, self.key, ending)
