"""The command `run`."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour import api
from parlour.base import say
from parlour.cli import arguments
from parlour.cli.dry_runs import show_plan
from parlour.cli.runs import TableFlags, interruptible, show_outcome

if TYPE_CHECKING:
    from parlour.tasks.sweeps import Sweep

_QUERIES = {
    "solve": "SELECT game, label, nash_conv, player_values FROM solve_summary",
    "tournament": "SELECT game, label, rank, strategy, rating FROM standings WHERE is_current",
    "tune": "SELECT game, label, metric, value FROM trials",
    "train": "SELECT config_id, label, games, test_opponent, win_pct FROM trainings",
    "exploit": "SELECT game, label, win_pct, ci_low, ci_high FROM exploits",
    "playtest": "SELECT game, label, first_mover_win_pct, fair_pct, mean_moves FROM playtests",
}
"""One to try after a sweep that begins with such a block."""


@TableFlags.add_to
def run(
    flags: TableFlags,
    sweep: arguments.SweepName,
    stop_after: arguments.StopAfter = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be done.")
    ] = False,
) -> None:
    """Run a sweep through Prefect and Dask, and print its tables."""
    from parlour.flows.execution import plan_sweep
    from parlour.results import say_where_results_are
    from parlour.tasks.sweeps import sweep_at

    options, destination, workspace = flags.options, flags.destination, flags.workspace
    wanted = sweep_at(sweep, stop_after)
    if dry_run:
        show_plan(plan_sweep(wanted, options), destination, options.cluster)
        return
    with interruptible():
        outcome = api.run_on_dask(wanted, options)
    show_outcome(outcome, destination, is_brief=wanted.is_brief)
    if not destination.is_for_reading:
        return
    place = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    say()
    if wanted.is_brief:
        say(f"All tables: {_program()} summary{place}")
    say_where_results_are(options.workspace)
    say(f'Try: {_program()} sql "{_query_to_try(wanted)}"{place}')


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


def _query_to_try(sweep: "Sweep") -> str:
    from parlour.games.contract import simulation_of

    if query := _QUERIES.get(sweep.kinds[0]):
        return query
    first = sweep.requests[0].configuration
    figure = simulation_of(first.game).main_figure
    order = f"2{' DESC' if figure.higher_is_better else ''}"
    return f"SELECT label, {figure.name} FROM {first.game}_summary ORDER BY {order} LIMIT 5"
