"""The command `status`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import BadInput, spoken_time
from parlour.cli.output import Destination, with_destination

if TYPE_CHECKING:
    from parlour.warehouse import Run, ScheduleState, Workspace

_RUNS_SHOWN = 15
_COLUMNS = [
    "run", "sweep", "status", "started", "time", "done", "games", "games/s", "failed", "blocks",
]  # fmt: skip


@with_destination
def status(
    destination: Destination,
    run_id: Annotated[
        str | None, typer.Argument(metavar="[RUN_ID]", help="A run to show in full, by its id.")
    ] = None,
    check: Annotated[
        bool,
        typer.Option(
            "--check",
            help="Exit 1 if the latest run failed, or a schedule is overdue or no longer served.",
        ),
    ] = False,
) -> None:
    """Show the latest runs, with progress, rate and failures, and the next scheduled run."""
    from parlour.results import catalog_of
    from parlour.warehouse import read_runs, schedule_states
    from parlour.warehouse.snapshot import opened

    place = destination.workspace
    with opened(place, catalog_of(place)):  # Which notices the runs that have died.
        runs, schedules = read_runs(place), schedule_states(place)
    if run_id is not None:
        _show_one(run_id, runs, destination, place, check=check)
        return
    shown = runs[-_RUNS_SHOWN:]
    if not destination.is_for_reading:
        destination.write_query("FROM runs")
    elif runs:
        destination.show_rows(f"Runs in {place.root}", _COLUMNS, list(map(_row, shown)))
    else:
        destination.say(f"There are no runs in {place.root}. Try: parlour run baseline")
    for schedule in schedules:
        destination.say(_schedule_in_words(schedule))
    for run in shown if destination.is_for_reading else ():
        is_latest = run is next(each for each in reversed(runs) if each.sweep == run.sweep)
        for trouble in filter(None, [run.error, run.shortfall_in_words * is_latest]):
            destination.say(f"{run.sweep}, {_started(run)} (run {run.run_id}): {trouble}")
    if check:
        troubles = list(_troubles(runs, schedules))
        destination.say(f"Check failed: {'; '.join(troubles)}." if troubles else "Check passed.")
        raise typer.Exit(1 if troubles else 0)


def _show_one(
    run_id: str, runs: Sequence[Run], destination: Destination, place: Workspace, *, check: bool
) -> None:
    from parlour.cli.run_details import print_run, run_starting_with

    if check:
        raise BadInput("--check judges the latest runs, so it takes no run's id.")
    run = run_starting_with(run_id, runs)
    if destination.is_for_reading:
        print_run(run, place)
    else:
        destination.write_query(f"FROM runs WHERE run_id = '{run.run_id}'")


def _troubles(runs: Sequence[Run], schedules: Sequence[ScheduleState]) -> Iterator[str]:
    """A quick command by day does not hide that a scheduled sweep failed in the night."""
    ended = [run for run in runs if run.status != "running"]
    scheduled = {each.notice.sweep for each in schedules}
    for run in {run.sweep: run for run in ended}.values():
        is_watched = run is ended[-1] or run.sweep in scheduled
        if is_watched and (run.status == "failed" or run.was_killed):
            yield f"the latest run of {run.sweep} {'was killed' if run.was_killed else 'failed'}"
    for each in schedules:
        if not each.is_served or each.overdue_since:
            trouble = "overdue" if each.is_served else "no longer served"
            yield f"the schedule of {each.notice.sweep} is {trouble}"


def _schedule_in_words(schedule: ScheduleState) -> str:
    notice = schedule.notice
    if not schedule.is_served:
        return (
            f"The schedule of {notice.sweep} is no longer served. Start it again, or if it is "
            f"over, delete {schedule.file}."
        )
    if notice.is_paused:
        return f"The schedule of {notice.sweep} is paused in Prefect."
    if late := schedule.overdue_since:
        return f"The schedule of {notice.sweep} is overdue: it was due on {late:%b %d at %H:%M}."
    due = datetime.fromisoformat(notice.next_run)
    return f"Next scheduled run: {notice.sweep} at {due:%Y-%m-%d %H:%M} {notice.timezone}"


def _row(run: Run) -> list[object]:
    end = run.finished_at or datetime.now(UTC)
    took = spoken_time((end - run.started_at).total_seconds())
    done = None if run.progress_pct is None else f"{int(run.progress_pct)}%"
    work = [run.games_played, round(run.games_per_second), run.failures, run.blocks]
    return [run.run_id[:6], run.sweep, run.status, _started(run), took, done, *work]


def _started(run: Run) -> str:
    return f"{run.started_at.astimezone():%b %d %H:%M}"
