"""The command `schedule`."""

from pathlib import Path
from typing import Annotated

import typer

from parlour.base import counted, refuse_unless_utf8, say, tell
from parlour.cli import arguments


def schedule(
    sweep: arguments.SweepName,
    cron: Annotated[str, typer.Option(metavar="EXPR", help='Five fields, such as "0 2 * * *".')],
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Such as Europe/Berlin. Else this machine's.")
    ] = None,
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    cluster: arguments.Cluster = None,
    stop_after: arguments.StopAfter = None,
    wait_for_workers: arguments.WaitForWorkers = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check it, and print the next times.")
    ] = False,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Serve a sweep on a Prefect schedule, until stopped."""
    from parlour.flows.execution import plan_sweep, run_options
    from parlour.flows.scheduling import Schedule, Timetable
    from parlour.tasks.sweeps import sweep_at, sweep_file

    timetable = Timetable.checked(cron, timezone)
    options = run_options(workspace, workers, scheduler, wait_for_workers, cluster)
    checked = sweep_at(sweep, stop_after)
    plan_sweep(checked, options)  # Refuses what the workers cannot hold.
    file = sweep_file(sweep).absolute()
    refuse_unless_utf8("a scheduled sweep", file)
    refuse_unless_utf8("the current folder", Path.cwd())
    served = Schedule(file, checked.name, timetable, stop_after, options)
    times = served.next_times(3)
    say(f"{checked.name}: {counted(len(checked.requests), 'configuration')}. The next three runs:")
    for time in times:
        say(f"  {time:%a %Y-%m-%d %H:%M %Z} ({timetable.timezone})")
    if not checked.is_endless:
        options.watcher.warn(
            "this sweep has only fixed budgets, so once they are met, later runs have nothing to "
            'do. To add to it every night, set games = "unlimited".'
        )
    elif not checked.stop_after:
        tell("With no stop_after, each run ends in time for the next.")
    if not dry_run:
        try:
            served.serve()
        except KeyboardInterrupt:
            tell("The schedule has stopped.")
            raise typer.Exit(130) from None
