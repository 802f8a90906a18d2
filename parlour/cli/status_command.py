"""The command `status`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import BadInput, print_sheet, say, wrapped
from parlour.cli.output import Destination, with_destination

if TYPE_CHECKING:
    from parlour.warehouse import Run, ScheduleState, Workspace

_RUNS_SHOWN = 15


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
    from parlour.results import RUN_HEADINGS, run_row, runs_and_schedules, schedule_in_words
    from parlour.results import troubles_in_words

    place = destination.workspace
    runs, schedules = runs_and_schedules(place)
    if run_id is not None:
        _show_one(run_id, runs, destination, place, check=check)
        return
    shown = runs[-_RUNS_SHOWN:]
    if not destination.is_for_reading:
        destination.write_query("FROM runs")
    elif runs:
        destination.show_rows(f"Runs in {place.root}", RUN_HEADINGS, list(map(run_row, shown)))
    else:
        destination.say(f"There are no runs in {place.root}. Try: parlour run baseline")
    for schedule in schedules:
        destination.say(schedule_in_words(schedule))
    for trouble in troubles_in_words(shown) if destination.is_for_reading else ():
        destination.say(trouble)
    if check:
        troubles = list(_troubles(runs, schedules))
        destination.say(f"Check failed: {'; '.join(troubles)}." if troubles else "Check passed.")
        raise typer.Exit(1 if troubles else 0)


def _show_one(
    run_id: str, runs: Sequence[Run], destination: Destination, place: Workspace, *, check: bool
) -> None:
    from parlour.results import run_starting_with

    if check:
        raise BadInput("--check judges the latest runs, so it takes no run's id.")
    run = run_starting_with(run_id, runs)
    if destination.is_for_reading:
        _print_run(run, place)
    else:
        destination.write_query(f"FROM runs WHERE run_id = '{run.run_id}'")


def _print_run(run: Run, workspace: Workspace) -> None:
    from parlour.results import configurations_sheet, news_in, news_in_words, read_results
    from parlour.results import run_facts

    sheet, news = read_results(
        workspace, lambda db: (configurations_sheet(db, run.run_id), news_in(db, run.run_id))
    )
    say("\n".join(f"{name:<10}{fact}" for name, fact in run_facts(run).items()))
    for words in filter(None, [run.error, run.shortfall_in_words, news_in_words(news)]):
        say(f"\n{wrapped(words)}")
    if sheet.rows:
        print_sheet(sheet)
    if run.sweep_text:
        say(f"\nThe sweep:\n\n{run.sweep_text.rstrip()}")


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
