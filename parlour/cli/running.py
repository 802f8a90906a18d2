"""Runs a command's sweep, in threads or through Prefect and Dask, and shows how it ended."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from parlour import flows
from parlour.base import RunCancelled, print_sheet, tell, wrapped
from parlour.cli.results import show_findings

if TYPE_CHECKING:
    from parlour.cli.output import Destination
    from parlour.flows.execution import RunOptions
    from parlour.results import Outcome, Selection
    from parlour.tasks.sweeps import Sweep
    from parlour.warehouse import Connection


def run_block(
    kind: str, game: str, keys: Mapping[str, Any], workers: int | None, workspace: Path | None
) -> Outcome:
    from parlour.flows.execution import run_options
    from parlour.tasks.sweeps import sweep_of_block

    options = run_options(workspace, workers)
    return run_here(sweep_of_block(kind, game, keys), options)


def run_here(sweep: Sweep, options: RunOptions) -> Outcome:
    from parlour.flows.execution import run_in_threads

    with _interruptible():
        return run_in_threads(sweep, options)


def run_on_dask(sweep: Sweep, options: RunOptions) -> Outcome:
    from parlour.flows.launching import call_flow

    with _interruptible():
        return call_flow(lambda: flows.run_sweep, sweep, options)


def show_outcome(
    outcome: Outcome,
    destination: Destination,
    query_of: Callable[[Connection, Selection], str] | None = None,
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
def _interruptible() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, RunCancelled) as stop:
        why = str(stop) or "Interrupted."
        tell(f"{why} What was finished is stored, and the same command goes on from there.")
        tell("To see it: parlour summary, or parlour report.")
        raise typer.Exit(130) from None
