"""The command `status`."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from parlour.base import print_sheet, say, spoken_time
from parlour.cli import arguments
from parlour.warehouse import workspace_at

if TYPE_CHECKING:
    from parlour.warehouse import Run

_RUNS_SHOWN = 15


def status(workspace: arguments.WorkspaceFolder = None) -> None:
    """Show the latest runs, with progress, rate and failures, and the next scheduled run."""
    from parlour.base import sheet_of
    from parlour.results import catalog
    from parlour.warehouse import read_runs, schedules_being_served
    from parlour.warehouse.snapshot import opened

    place = workspace_at(workspace)
    with opened(place, catalog()):  # Which notices the runs that have died.
        runs = sorted(read_runs(place), key=lambda run: run.started_at)[-_RUNS_SHOWN:]
    if runs:
        columns = [
            "sweep",
            "status",
            "started",
            "time",
            "done",
            "games",
            "games/s",
            "failed",
            "blocks",
        ]
        print_sheet(sheet_of(f"Runs in {place.root}", columns, [_row(run) for run in runs]))
    else:
        say(f"There are no runs in {place.root}. Try: parlour run baseline")
    for schedule in schedules_being_served(place):
        due = datetime.fromisoformat(schedule.next_run)
        when = f"{due:%Y-%m-%d %H:%M} {schedule.timezone}"
        if schedule.is_paused:
            say(f"The schedule of {schedule.sweep} is paused in Prefect.")
        else:
            say(f"Next scheduled run: {schedule.sweep} at {when}")
    for run in runs:
        if run.error:
            say(f"{run.sweep}, {_started(run)} (run {run.run_id}): {run.error}")


def _row(run: Run) -> list[object]:
    end = run.finished_at or datetime.now(UTC)
    took = spoken_time((end - run.started_at).total_seconds())
    done = None if run.progress_pct is None else f"{run.progress_pct:.0f}%"
    rate = round(run.games_per_second)
    return [
        run.sweep,
        run.status,
        _started(run),
        took,
        done,
        run.games_played,
        rate,
        run.failures,
        run.blocks,
    ]


def _started(run: Run) -> str:
    return f"{run.started_at.astimezone():%b %d %H:%M}"
