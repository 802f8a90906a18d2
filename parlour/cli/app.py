"""The commands. Each imports what it needs when it runs, so that help and queries come at once."""

import io
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup

from parlour.base import BadInput, WorkFailed, logged, never_an_input, say, tell, without_secrets
from parlour.cli import advice_commands, block_commands, list_command, merge_command
from parlour.cli import notify_command, play_command, plugin_commands, prune_command
from parlour.cli import query_commands, replay_command, report_command, schedule_command
from parlour.cli import serve_command, status_command, sweep_command
from parlour.cli.arguments import WorkspaceFolder, choose_workspace

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "To play": (
        play_command.play,
        serve_command.serve,
        advice_commands.advise,
        advice_commands.review,
        block_commands.card,
    ),
    "To run experiments": (
        sweep_command.run,
        block_commands.simulate,
        block_commands.solve,
        block_commands.compare,
        block_commands.tournament,
        block_commands.tune,
        block_commands.train,
        block_commands.exploit,
        block_commands.playtest,
        schedule_command.schedule,
        notify_command.notify,
        query_commands.summary,
        query_commands.sql,
        report_command.report,
        report_command.plot,
        replay_command.replay,
        status_command.status,
        merge_command.merge,
        prune_command.prune,
    ),
    "To work on Parlour, its games and its strategies": (
        plugin_commands.new,
        plugin_commands.check,
        list_command.list_all,
    ),
}


def _name_of(command: Callable[..., None]) -> str:
    return command.__name__.removesuffix("_all")


def _sparing_its_inputs(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**given: Any) -> None:
        written, resumed = given.get("output") or given.get("save"), given.get("resume")
        is_update = written and resumed and written.resolve() == resumed.resolve()
        with never_an_input(None if is_update else written):
            command(**given)

    return run


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, commands in _COMMANDS.items():
            with formatter.section(heading):
                firsts = ((each.__doc__ or "").partition("\n")[0] for each in commands)
                names = (f"{_name_of(each):<10}" for each in commands)
                formatter.write_dl(list(zip(names, firsts, strict=True)))


app = typer.Typer(
    cls=_GroupedCommands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (each for commands in _COMMANDS.values() for each in commands):
    app.command(_name_of(_command))(_sparing_its_inputs(_command))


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
        return int(app(arguments, prog_name="parlour", standalone_mode=False) or 0)
    except typer.TyperException as error:  # A usage error, which quotes what was typed.
        cast(Any, error).show(usage := io.StringIO())
        tell(without_secrets(usage.getvalue().rstrip()))
        return 2
    except BadInput as error:
        tell(f"Error: {error}")
        return 2
    except (WorkFailed, OSError) as error:
        tell(f"Error: {error}")
        return 1
    except SystemExit as end:
        return int(end.code or 0)
    except Exception as error:
        from parlour.tasks.plugins import authors_fault

        tell(f"Error: {authors_fault(error) or logged(error)}")
        return 1
