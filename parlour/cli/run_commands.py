"""The commands `run`, `simulate` and `solve`."""

from __future__ import annotations

import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour import flows
from parlour.base import RunCancelled, WorkFailed, counted, print_sheet, say, tell
from parlour.cli import arguments
from parlour.cli.results import show_findings, show_policies
from parlour.flows.runtime import run_options, sweep_at

if TYPE_CHECKING:
    from parlour.flows.runtime import Outcome
    from parlour.tasks.sweeps import Sweep
    from parlour.warehouse import Workspace


def run(
    sweep: arguments.SweepName,
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    stop_after: arguments.StopAfter = None,
    wait_for_workers: arguments.WaitForWorkers = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be done.")
    ] = False,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Run a sweep through Prefect and Dask, and print its tables."""
    from parlour.flows.runtime import (
        call_flow,
        refuse_too_large,
        say_where_results_are,
        sweep_parameters,
    )

    options = run_options(workspace, workers, scheduler, wait_for_workers)
    wanted = sweep_at(sweep, stop_after)
    if dry_run:
        refuse_too_large(wanted.requests, options)
        _show_plan(wanted, options.workspace)
        return
    parameters = sweep_parameters(sweep, wanted, options)
    with interruptible():
        outcome, _ = call_flow(lambda: flows.run_sweep(**parameters), options, wanted)
    show_outcome(outcome, is_brief=wanted.is_brief)
    place = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    say()
    if wanted.is_brief:
        say(f"All tables: {_program()} summary{place}")
    say_where_results_are(options.workspace)
    say(f'Try: {_program()} sql "{_query_to_try(wanted)}"{place}')


def simulate(
    game: arguments.GameName,
    keys: arguments.Keys = None,
    workers: arguments.Workers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Play one block of a sweep, with no server to wait for.

    For example: parlour simulate the_game strategy=simple,best players=2,3 games=100k
    """
    show_outcome(run_block("simulate", game, arguments.parse_keys(keys), workers, workspace))


def solve(
    game: arguments.GameName,
    keys: arguments.Keys = None,
    policies: arguments.Policies = False,
    workers: arguments.Workers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Find a game's equilibrium with CFR, with no server to wait for.

    For example: parlour solve coin_game players=3 coins=1,2 target=1e-5
    """
    outcome = run_block("solve", game, arguments.parse_keys(keys), workers, workspace)
    if policies:
        show_policies(outcome.workspace, outcome.config_ids)
    show_outcome(outcome)


def run_block(
    kind: str, game: str, keys: Mapping[str, Any], workers: int | None, workspace: Path | None
) -> Outcome:
    from parlour.flows.runtime import run_here
    from parlour.tasks.sweeps import sweep_of_block

    options = run_options(workspace, workers)
    sweep = sweep_of_block(kind, game, keys)
    with interruptible():
        return run_here(sweep, options)


def show_outcome(outcome: Outcome, *, is_brief: bool = False) -> None:
    for sheet in outcome.brief_sheets if is_brief else outcome.sheets:
        print_sheet(sheet)
    show_findings([each.text for each in outcome.findings])
    if outcome.error:
        raise WorkFailed(outcome.error)


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, RunCancelled) as stop:
        why = str(stop) or "Interrupted."
        tell(f"{why} What was finished is stored, and the same command goes on from there.")
        tell("To see it: parlour summary, or parlour report.")
        raise typer.Exit(130) from None


def _program() -> str:
    """How to call this command.

    After `make demo` the command is not on the path, and has to be named in full.
    """
    called = Path(sys.argv[0])
    if called.name != "parlour" or shutil.which("parlour"):
        return "parlour"
    return shlex.quote(
        str(called.relative_to(Path.cwd()) if Path.cwd() in called.parents else called)
    )


def _query_to_try(sweep: Sweep) -> str:
    from parlour.games.contract import simulation_of

    if not sweep.requests[0].is_listed:
        return "SELECT game, label, rank, strategy, rating FROM standings WHERE is_current"
    first = sweep.requests[0].configuration
    if first.kind == "solve":
        return "SELECT game, label, nash_conv, player_values FROM solve_summary"
    figure = simulation_of(first.game).main_figure
    order = f"2{' DESC' if figure.higher_is_better else ''}"
    return f"SELECT label, {figure.name} FROM {first.game}_summary ORDER BY {order} LIMIT 5"


def _show_plan(sweep: Sweep, workspace: Workspace) -> None:
    from parlour.base import sheet_of
    from parlour.flows.runtime import plan

    planned = plan(sweep.requests, workspace)
    totals = [counted(len(planned), "configuration")]
    for kind, unit in (("simulate", "games"), ("solve", "iterations")):
        own = [each for each in planned if each.request.configuration.kind == kind]
        if not own:
            continue
        rows = [
            (each.request.configuration.game, each.job.label, each.before, each.job.left)
            for each in own
        ]
        columns = ["game", "configuration", f"{unit} stored", "to do"]
        print_sheet(sheet_of(sweep.name, columns, [(*row[:3], _amount(row[3])) for row in rows]))
        lefts = [each.job.left for each in own]
        to_do = "unlimited" if None in lefts else f"{sum(filter(None, lefts)):,}"
        totals.append(f"{sum(each.before for each in own):,} {unit} stored, {to_do} to do")
    say("; ".join(totals) + ".")


def _amount(left: int | None) -> int | str:
    return "unlimited" if left is None else left
