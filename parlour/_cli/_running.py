"""`run`, and the commands that run a single block."""

from __future__ import annotations

import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour._cli import _options as options
from parlour._places import setting_for, sweep_at
from parlour._report import NAME as REPORT
from parlour._report import refreshing_report
from parlour._tables import show
from parlour._terminal import say, tell
from parlour.games._errors import WorkFailed
from parlour.games._hosting import counted

if TYPE_CHECKING:
    from parlour.flows._outcome import Outcome
    from parlour.tasks.sweeps._sweep import Sweep
    from parlour.warehouse._workspace import Workspace


def run(
    sweep: options.SweepName,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    stop_after: options.StopAfter = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be done.")
    ] = False,
    workspace: options.Workspace = None,
) -> None:
    """Run a sweep through Prefect and Dask, and print its tables."""
    from parlour.flows._running import run_sweep
    from parlour.flows._solve_planning import refuse_too_large

    setting = setting_for(workspace, workers, scheduler)
    wanted = sweep_at(sweep, stop_after)
    if dry_run:
        refuse_too_large(wanted.requests, setting.workers, setting.scheduler)
        _show_plan(wanted, setting.workspace)
        return
    with interruptible(), refreshing_report(setting.workspace):
        show_outcome(run_sweep(wanted, setting))
    place = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    if (report := setting.workspace.root / REPORT).is_file():
        say(f"Report: {report}")
    say(f"Warehouse: {setting.workspace.snapshot}")
    say(f'Try: {_program()} sql "{_query_to_try(wanted)}"{place}')


def simulate(
    game: options.GameName,
    keys: options.Keys = None,
    workers: options.Workers = None,
    workspace: options.Workspace = None,
) -> None:
    """Play one block of a sweep, with no server to wait for.

    For example: parlour simulate the_game strategy=simple,best players=2,3 games=100k
    """
    run_block("simulate", game, keys, workers, workspace)


def solve(
    game: options.GameName,
    keys: options.Keys = None,
    workers: options.Workers = None,
    workspace: options.Workspace = None,
) -> None:
    """Find a game's equilibrium with CFR, with no server to wait for.

    For example: parlour solve coin_game players=3 coins=1,2 target=1e-5
    """
    run_block("solve", game, keys, workers, workspace)


def run_block(
    kind: str, game: str, keys: list[str] | None, workers: int | None, workspace: Path | None
) -> None:
    from parlour.flows._running import run_here
    from parlour.tasks.sweeps._reading import sweep_of_block

    setting = setting_for(workspace, workers)
    sweep = sweep_of_block(kind, game, options.parse_keys(keys))
    with interruptible():
        show_outcome(run_here(sweep, setting))


def show_outcome(outcome: Outcome) -> None:
    for sheet in outcome.sheets:
        show(sheet)
    if outcome.error:
        raise WorkFailed(outcome.error)


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        tell("Interrupted. What was finished is stored, and the same command goes on from there.")
        tell("To see it: parlour summary, or parlour report.")
        raise typer.Exit(130) from None


def _program() -> str:
    """After `make demo` the command is not on the path, and has to be named in full."""
    called = Path(sys.argv[0])
    if called.name != "parlour" or shutil.which("parlour"):
        return "parlour"
    return shlex.quote(
        str(called.relative_to(Path.cwd()) if Path.cwd() in called.parents else called)
    )


def _query_to_try(sweep: Sweep) -> str:
    from parlour.games._registry import simulation_of

    first = sweep.requests[0].configuration
    if first.kind == "solve":
        return "SELECT game, label, nash_conv, player_values FROM solve_summary"
    figure = simulation_of(first.game).figures[0]
    order = f"2{' DESC' if figure.higher_is_better else ''}"
    return f"SELECT label, {figure.name} FROM {first.game}_summary ORDER BY {order} LIMIT 5"


def _show_plan(sweep: Sweep, workspace: Workspace) -> None:
    from parlour.flows._planning import plan
    from parlour.flows._sheets import sheet_of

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
        show(sheet_of(sweep.name, columns, [(*row[:3], _amount(row[3])) for row in rows]))
        lefts = [each.job.left for each in own]
        to_do = "unlimited" if None in lefts else f"{sum(filter(None, lefts)):,}"
        totals.append(f"{sum(each.before for each in own):,} {unit} stored, {to_do} to do")
    say("; ".join(totals) + ".")


def _amount(left: int | None) -> int | str:
    return "unlimited" if left is None else left
