"""The commands. Each imports what it needs when it runs, so that help and queries come at once."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from parlour.base import BadInput, WorkFailed, logged, say, tell
from parlour.cli import (
    advise_command,
    compare_commands,
    exploit_command,
    list_command,
    merge_command,
    notify_command,
    play_commands,
    plugin_commands,
    prune_command,
    query_commands,
    report_command,
    run_commands,
    schedule_command,
    status_command,
    tournament_command,
    train_command,
)
from parlour.cli.arguments import WorkspaceFolder, choose_workspace

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run_commands.run)
app.command()(run_commands.simulate)
app.command()(run_commands.solve)
app.command()(compare_commands.compare)
app.command()(tournament_command.tournament)
app.command()(compare_commands.tune)
app.command()(train_command.train)
app.command()(exploit_command.exploit)
app.command()(plugin_commands.new)
app.command()(plugin_commands.check)
app.command()(schedule_command.schedule)
app.command()(notify_command.notify)
app.command()(query_commands.sql)
app.command()(query_commands.summary)
app.command()(status_command.status)
app.command()(report_command.report)
app.command()(advise_command.advise)
app.command()(play_commands.play)
app.command()(play_commands.replay)
app.command()(merge_command.merge)
app.command()(prune_command.prune)
app.command("list")(list_command.list_all)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"parlour {version('parlour')}")
        raise typer.Exit


@app.callback()
def _parlour(
    workspace: WorkspaceFolder = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Which way of playing is better, by how much, and how sure are we?

    Start with: parlour run baseline
    """
    choose_workspace(workspace)


def run_command(arguments: Sequence[str] | None = None) -> int:
    """Runs a command, and gives its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="parlour")
    except BadInput as error:
        tell(f"Error: {error}")
        return 2
    except (WorkFailed, OSError) as error:
        tell(f"Error: {error}")
        return 1
    except SystemExit as end:
        return int(end.code or 0)
    except Exception as error:
        tell(f"Error: {logged(error)}")
        return 1
    return 0
