"""Reads what the home page and a run's page show."""

from collections.abc import Sequence
from dataclasses import dataclass

from parlour.base import BadInput, Sheet, sheet_of
from parlour.reports import latest_changes, read_failures
from parlour.results import RUN_HEADINGS, Change, configurations_sheet, far_from_exact, findings_of
from parlour.results import news_in, read_results, run_facts, run_row, run_starting_with
from parlour.results import runs_and_schedules, schedule_in_words, selection_of_run, sheets
from parlour.results import troubles_in_words
from parlour.warehouse import Connection, Run, Workspace
from parlour.web.core import NotFound

_LATEST = 8


@dataclass(frozen=True)
class Home:
    running: Sequence[tuple[Run, dict[str, str]]]
    """Each with its facts."""
    troubles: Sequence[tuple[Run, str]]
    """Of each sweep's latest run, if it was killed, stopped by an error or short of time."""
    failures: Sequence[tuple[str, str]]
    schedules: Sequence[tuple[str, bool]]
    """Each in words, and whether something is wrong with it."""
    changes: Sequence[Change]
    latest: Sheet
    run_count: int


@dataclass(frozen=True)
class RunResults:
    configurations: Sheet
    news: Sequence[str] = ()
    findings: Sequence[str] = ()
    warnings: Sequence[str] = ()
    sheets: Sequence[Sheet] = ()


def read_home(workspace: Workspace) -> Home:
    runs, schedules = runs_and_schedules(workspace)
    changes, failures = read_results(workspace, lambda db: (latest_changes(db), read_failures(db)))
    by_sweep = {run.sweep: run for run in runs[-_LATEST:]}.values()
    unfailed = [run for run in by_sweep if run.status != "failed"]  # The rest are in `failures`.
    return Home(
        running=[(run, run_facts(run)) for run in runs if run.status == "running"],
        troubles=[(run, text) for run in unfailed for text in troubles_in_words([run])],
        failures=failures,
        schedules=[
            (schedule_in_words(each), not each.is_served or bool(each.overdue_since))
            for each in schedules
        ],
        changes=changes,
        latest=_sheet_of(runs[-_LATEST:]),
        run_count=len(runs),
    )


def all_runs(workspace: Workspace) -> Sheet:
    return _sheet_of(runs_and_schedules(workspace)[0])


def find_run(workspace: Workspace, prefix: str) -> Run:
    runs, _ = runs_and_schedules(workspace)
    try:
        return run_starting_with(prefix, runs)
    except BadInput as error:
        raise NotFound(error) from None


def read_results_of(workspace: Workspace, run_id: str) -> RunResults:
    def read(connection: Connection) -> RunResults:
        asked = configurations_sheet(connection, run_id)
        try:
            _, selection = selection_of_run(connection, run_id)
        except BadInput:  # A run is in the snapshot only some seconds after its start.
            return RunResults(asked)
        return RunResults(
            configurations=asked,
            news=news_in(connection, run_id),
            findings=[each.text for each in findings_of(connection, selection)],
            warnings=far_from_exact(connection, selection.config_ids),
            sheets=sheets(connection, selection),
        )

    return read_results(workspace, read)


def _sheet_of(runs: Sequence[Run]) -> Sheet:
    """Returns a row for each run, the latest first, beginning with its whole id."""
    return sheet_of("", RUN_HEADINGS, [[run.run_id, *run_row(run)[1:]] for run in reversed(runs)])
