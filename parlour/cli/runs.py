"""The flags of the commands that play or solve, and what those print at their end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import RunCancelled, print_sheet, say, taking, tell, wrapped
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.warehouse import Workspace

if TYPE_CHECKING:
    from parlour.flows.execution import RunOptions
    from parlour.results import Outcome, Selection
    from parlour.warehouse import Connection

_WORKERS = typer.Option(metavar="N", help="Workers on this machine. Else one for each core.")
_SCHEDULER = typer.Option(metavar="ADDRESS", help="Run on this existing Dask cluster.")
_CLUSTER = typer.Option(metavar="FILE", help="Open the Dask cluster that this TOML file describes.")
_WAIT = typer.Option(
    metavar="TIME",
    help="How long to wait for a worker or a lost scheduler. "
    "Else 10m, or 60s for an existing cluster's first worker.",
)


@dataclass
class RunFlags:
    """The flags that say where work is done and kept."""

    workers: Annotated[int | None, _WORKERS] = None
    scheduler: Annotated[str | None, _SCHEDULER] = None
    cluster: Annotated[Path | None, _CLUSTER] = None
    wait_for_workers: Annotated[str | None, _WAIT] = None
    workspace: arguments.WorkspaceFolder = None

    @classmethod
    def add_to(cls, command: Callable[..., None]) -> Callable[..., None]:
        """Has a command take these flags, and get them as its first argument."""
        return taking(cls, command)

    def checked(self) -> "RunOptions":
        from parlour.flows.execution import run_options

        wait = self.wait_for_workers
        return run_options(self.workspace, self.workers, self.scheduler, wait, self.cluster)


@dataclass
class TableFlags(RunFlags):
    """Those, and the flags that say where the table of results goes. All are checked at once."""

    form: arguments.FormatChoice = None
    output: arguments.Output = None

    def __post_init__(self) -> None:
        self.options = self.checked()
        self.destination = Destination(self.form, self.output, self.options.workspace)


def show_outcome(
    outcome: "Outcome",
    destination: Destination,
    query_of: Callable[["Connection", "Selection"], str] | None = None,
    *,
    is_brief: bool = False,
) -> None:
    """A format gives the rows of that query, or else those of all the run's views."""
    from parlour.results import rows_sql

    if destination.is_for_reading:
        for sheet in outcome.brief_sheets if is_brief else outcome.sheets:
            print_sheet(sheet)
        show_findings([each.text for each in outcome.findings])
    else:
        destination.write_query(outcome.read(query_of or rows_sql))
    if outcome.news:
        destination.say(f"\n{wrapped(outcome.news_in_words)}")
    outcome.raise_any_error()


@contextmanager
def interruptible() -> Iterator[None]:
    """Ends a command that is told to stop with status 130, and says what has been kept."""
    try:
        yield
    except (KeyboardInterrupt, RunCancelled) as stop:
        why = str(stop) or "Interrupted."
        tell(f"{why} What was finished is stored, and the same command goes on from there.")
        tell("To see it: parlour summary, or parlour report.")
        raise typer.Exit(130) from None


def show_findings(texts: Sequence[str]) -> None:
    if texts:
        say("\n\n".join(map(wrapped, texts)))


def show_policies(workspace: Workspace, config_ids: Sequence[str] | None) -> None:
    from parlour.results import read_results
    from parlour.results.policies import policy_sheets

    for sheet in read_results(workspace, partial(policy_sheets, config_ids=config_ids)):
        print_sheet(sheet)
