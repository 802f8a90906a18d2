"""Words runs and schedules, for `parlour status` and for the lab's pages."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from parlour.base import BadInput, Sheet, quoted, sheet_of, spoken_time
from parlour.results.game_catalog import read_results
from parlour.warehouse import Connection, Run, ScheduleState, Workspace, literal, read_runs
from parlour.warehouse import schedule_states

RUN_HEADINGS = [
    "run", "sweep", "status", "started", "time", "done", "games", "games/s", "failed", "blocks",
]  # fmt: skip
_CONFIGURATIONS = """
    SELECT config_id, kind, game, label, asked, coalesce(games_before, iterations_before),
        coalesce(games_after, iterations_after), cpu_seconds, split_part(error, chr(10), 1)
    FROM run_configs JOIN configs USING (config_id) WHERE run_id = {} ORDER BY position
"""
_COLUMNS = ["id", "kind", "game", "configuration", "asked", "before", "after", "CPU s", "error"]


def runs_and_schedules(workspace: Workspace) -> tuple[list[Run], Sequence[ScheduleState]]:
    """Reads both with the warehouse open, since opening it notices the runs that have died."""
    return read_results(workspace, lambda _: (read_runs(workspace), schedule_states(workspace)))


def run_starting_with(given: str, runs: Sequence[Run]) -> Run:
    found = [run for run in runs if run.run_id.startswith(given.strip().lower())]
    if len(found) != 1:
        raise BadInput(
            f"{quoted(given)} begins the ids of {len(found)} runs, not of one. "
            "`parlour status` lists the latest."
        )
    return found[0]


def run_row(run: Run) -> list[object]:
    """Returns a run's values under `RUN_HEADINGS`."""
    work = [run.games_played, round(run.games_per_second), run.failures, run.blocks]
    return [run.run_id[:6], run.sweep, run.status, _started(run), _took(run), _done(run), *work]


def run_facts(run: Run) -> dict[str, str]:
    """Returns what is known of a run, by heading."""
    facts = {
        "Run": run.run_id,
        "Sweep": run.sweep,
        "Status": run.status,
        "Done": _done(run),
        "Started": f"{run.started_at.astimezone():%Y-%m-%d %H:%M:%S %Z}",
        "Time": _took(run),
        "CPU time": run.cpu_seconds and spoken_time(max(1, run.cpu_seconds)),
        "Games": run.games_played and f"{run.games_played:,}",
        "Host": run.host,
        "Parlour": run.version,
        "Commit": run.git_commit,
    }
    return {name: str(fact) for name, fact in facts.items() if fact}


def configurations_sheet(connection: Connection, run_id: str) -> Sheet:
    """Returns a row for each configuration that a run asked for, beginning with its id."""
    rows = connection.sql(_CONFIGURATIONS.format(literal(run_id))).fetchall()
    sheet = sheet_of("Configurations, with their games or iterations", _COLUMNS, rows, 1)
    return sheet.without_empty_columns()


def troubles_in_words(runs: Sequence[Run]) -> Iterator[str]:
    """Words each run's error, and the shortfall of each sweep's latest run."""
    for run in runs:
        is_latest = run is next(each for each in reversed(runs) if each.sweep == run.sweep)
        for trouble in filter(None, [run.error, run.shortfall_in_words * is_latest]):
            yield f"{run.sweep}, {_started(run)} (run {run.run_id}): {trouble}"


def schedule_in_words(schedule: ScheduleState) -> str:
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


def _started(run: Run) -> str:
    return f"{run.started_at.astimezone():%b %d %H:%M}"


def _took(run: Run) -> str:
    return spoken_time(((run.finished_at or datetime.now(UTC)) - run.started_at).total_seconds())


def _done(run: Run) -> str | None:
    return None if run.progress_pct is None else f"{int(run.progress_pct)}%"
