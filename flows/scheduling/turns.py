"""Keeps a schedule's runs from overlapping, and makes one run of all the times that were missed.

They are kept apart by a file lock and not by a concurrency limit on the server, because the system
frees a lock when its holder is killed.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from prefect import get_client
from prefect.runtime import flow_run

from parlour.base import RunCancelled, print_sheet, say, tell, worded, wrapped
from parlour.flows.execution import Display, RunOptions, plan_sweep, recorded
from parlour.flows.launching import Launcher
from parlour.flows.planning import Plan
from parlour.flows.scheduling.orders import ScheduleOrders
from parlour.flows.scheduling.times import Timetable
from parlour.reports import refresh_report
from parlour.results import Outcome, say_where_results_are
from parlour.tasks.sweeps import Sweep
from parlour.warehouse import Workspace, has_started_since, holding, read_runs, schedule_file


class _ScheduleLauncher(Launcher):
    """Shows each run in the schedule's output, as `parlour run` would."""

    def __init__(self, orders: ScheduleOrders) -> None:
        super().__init__(Display())
        self._orders = orders
        self.workspace = Workspace(orders.workspace, self.watcher.warn)
        self._began = datetime.now(UTC)
        self.messenger.workspace, self.messenger.notifying = self.workspace, orders.notifying

    def expect(self, sweep: object) -> None:
        super().expect(sweep)
        self.messenger.name = self._orders.name

    def plan(self, read: Callable[[], Sweep], options: RunOptions) -> Plan:
        timetable = Timetable(self._orders.cron, self._orders.timezone)
        return plan_sweep(timetable.fitted(read()), options)

    def take(self, outcome: Outcome) -> None:
        for sheet in outcome.sheets:
            print_sheet(sheet)
        if outcome.news:
            say(wrapped(outcome.news_in_words))
        say_where_results_are(self.workspace)

    def fail(self, error: Exception) -> None:
        """Says so, and records a run that never began, so that `parlour status` has it."""
        if isinstance(error, RunCancelled):
            return
        tell(f"Error: {worded(error)}")
        tell("The schedule goes on.")
        if all(run.started_at < self._began for run in read_runs(self.workspace)):
            with suppress(Exception), recorded(Plan(Sweep(self._orders.name, []), self.workspace)):
                raise error
            refresh_report(self.workspace)


@contextmanager
def turn_on_schedule(orders: ScheduleOrders) -> Iterator[Launcher]:
    """Waits for this flow run's turn. Raises `RunCancelled` if a later run has made up for it."""
    os.chdir(orders.folder)
    workspace = Workspace(orders.workspace, tell)
    with holding(schedule_file(workspace, orders.key, "running")):
        if _is_as_scheduled(orders):
            due = flow_run.scheduled_start_time
            if has_started_since(workspace, orders.key, due):
                raise RunCancelled("Missed, and made up for by a run that has started since.")
            # Prefect starts a run a few seconds early, and file times lag the clock a little.
            time.sleep(max(0.0, due.timestamp() + 0.1 - time.time()))
            schedule_file(workspace, orders.key, "started").touch()
        yield _ScheduleLauncher(orders)


def _is_as_scheduled(orders: ScheduleOrders) -> bool:
    """Whether this run is like any other: not one with other parameters, and not a retry."""
    if any(flow_run.parameters.get(name) != value for name, value in orders.parameters.items()):
        return False
    with get_client(sync_client=True) as client:
        return not any(state.is_final() for state in client.read_flow_run_states(flow_run.id))
