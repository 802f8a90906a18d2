"""The command `schedule`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import counted, refuse_unless_utf8, say, tell
from parlour.cli import arguments
from parlour.cli.runs import RunFlags

if TYPE_CHECKING:
    from parlour.flows.scheduling import Schedule


@RunFlags.add_to
def schedule(
    flags: RunFlags,
    sweep: arguments.SweepName,
    cron: Annotated[str, typer.Option(metavar="EXPR", help='Five fields, such as "0 2 * * *".')],
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Such as Europe/Berlin. Else this machine's.")
    ] = None,
    stop_after: arguments.StopAfter = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check it, and print the next times.")
    ] = False,
    systemd: Annotated[
        bool, typer.Option("--systemd", help="Only print a user unit that keeps it served.")
    ] = False,
) -> None:
    """Serve a sweep on a Prefect schedule, until stopped."""
    from parlour.flows.execution import plan_sweep
    from parlour.flows.launching import users_settings
    from parlour.flows.scheduling import Schedule, Timetable, telling_of_a_failed_start
    from parlour.tasks.sweeps import sweep_at, sweep_file

    with nullcontext() if dry_run or systemd else telling_of_a_failed_start(sweep):
        timetable = Timetable.checked(cron, timezone)
        options = flags.checked()
        checked = sweep_at(sweep, stop_after)
        file = sweep_file(sweep).absolute()
        refuse_unless_utf8("a scheduled sweep", file)
        refuse_unless_utf8("the current folder", Path.cwd())
        served = Schedule(file, checked.name, timetable, stop_after, options, checked.notifying)
        times = served.next_times(3)  # Refuses a cron that never comes due.
        with users_settings():
            plan_sweep(timetable.fitted(checked), options)  # Refuses what could never be done.
    if systemd:
        _show_unit(served)
        return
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


def _show_unit(served: "Schedule") -> None:
    from parlour.flows.scheduling import ENVIRONMENT_FILE, unit_name, unit_of, variables_in_use

    say(unit_of(served))
    name = unit_name(served)
    tell(f"\nSave that as ~/.config/systemd/user/{name}, and then:")
    tell(f"  systemctl --user enable --now {name}\n  loginctl enable-linger")
    if names := ", ".join(variables_in_use()):
        tell(f"It will not inherit {names}. Put each in ~/{ENVIRONMENT_FILE}, as NAME=value.")
