"""The commands. Each imports what it needs when it runs, so that help and queries come at once."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from parlour._cli import (
    _listing,
    _playing,
    _plugins,
    _pruning,
    _querying,
    _reporting,
    _running,
    _scheduling,
    _status,
    _verdicts,
)
from parlour._cli._options import Workspace, choose_workspace
from parlour._terminal import say, tell
from parlour.games._errors import BadInput, WorkFailed
from parlour.warehouse._workspace import Refused

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(_running.run)
app.command()(_running.simulate)
app.command()(_running.solve)
app.command()(_verdicts.compare)
app.command()(_verdicts.tune)
app.command()(_plugins.new)
app.command()(_plugins.check)
app.command()(_scheduling.schedule)
app.command()(_querying.sql)
app.command()(_querying.summary)
app.command()(_status.status)
app.command()(_reporting.report)
app.command()(_playing.play)
app.command()(_playing.replay)
app.command()(_pruning.prune)
app.command("list")(_listing.list_all)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"parlour {version('parlour')}")
        raise typer.Exit


@app.callback()
def _parlour(
    workspace: Workspace = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Which way of playing is better, by how much, and how sure are we?

    Start with: parlour run baseline
    """
    choose_workspace(workspace)


def run_command(arguments: Sequence[str] | None = None) -> int:
    """Gives the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="parlour")
    except (BadInput, Refused) as error:
        tell(f"Error: {error}")
        return 2
    except (WorkFailed, OSError) as error:
        tell(f"Error: {error}")
        return 1
    except SystemExit as end:
        return int(end.code or 0)
    return 0
