"""The commands `run`, `simulate` and `solve`."""

from __future__ import annotations

import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlour.base import say
from parlour.cli import arguments
from parlour.cli.dry_runs import show_plan
from parlour.cli.output import Destination
from parlour.cli.results import show_policies
from parlour.cli.running import run_block, run_on_dask, show_outcome
from parlour.warehouse import workspace_at

if TYPE_CHECKING:
    from parlour.tasks.sweeps import Sweep

_QUERIES = {
    "solve": "SELECT game, label, nash_conv, player_values FROM solve_summary",
    "tournament": "SELECT game, label, rank, strategy, rating FROM standings WHERE is_current",
    "tune": "SELECT game, label, metric, value FROM trials",
    "train": "SELECT config_id, label, games, test_opponent, win_pct FROM trainings",
    "exploit": "SELECT game, label, win_pct, ci_low, ci_high FROM exploits",
}
"""One to try after a sweep that begins with such a block."""


def run(
    sweep: arguments.SweepName,
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    cluster: arguments.Cluster = None,
    stop_after: arguments.StopAfter = None,
    wait_for_workers: arguments.WaitForWorkers = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be done.")
    ] = False,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Run a sweep through Prefect and Dask, and print its tables."""
    from parlour.flows.execution import plan_sweep, run_options
    from parlour.flows.execution.pools import local_workers
    from parlour.results import say_where_results_are
    from parlour.tasks.sweeps import sweep_at

    options = run_options(workspace, workers, scheduler, wait_for_workers, cluster)
    destination = Destination(form, output, options.workspace)
    wanted = sweep_at(sweep, stop_after)
    if dry_run:
        here = local_workers(options.cluster.workers) if options.cluster.is_local else None
        show_plan(plan_sweep(wanted, options), destination, here)
        return
    outcome = run_on_dask(wanted, options)
    show_outcome(outcome, destination, is_brief=wanted.is_brief)
    if not destination.is_for_reading:
        return
    place = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    say()
    if wanted.is_brief:
        say(f"All tables: {_program()} summary{place}")
    say_where_results_are(options.workspace)
    say(f'Try: {_program()} sql "{_query_to_try(wanted)}"{place}')


def simulate(
    game: arguments.GameName,
    keys: arguments.Keys = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workers: arguments.Workers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Play one block of a sweep, with no server to wait for.

    For example: parlour simulate the_game strategy=simple,best players=2,3 games=100k
    """
    from parlour.results import first_view_sql

    destination = Destination(form, output, workspace_at(workspace))
    outcome = run_block("simulate", game, arguments.parse_keys(keys), workers, workspace)
    show_outcome(outcome, destination, first_view_sql)


def solve(
    game: arguments.GameName,
    keys: arguments.Keys = None,
    policies: arguments.Policies = False,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workers: arguments.Workers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Find a game's equilibrium with CFR, with no server to wait for.

    For example: parlour solve coin_game players=3 coins=1,2 target=1e-5
    """
    from parlour.results import first_view_sql

    destination = Destination(form, output, workspace_at(workspace))
    if policies:
        destination.refuse_unless_for_reading("--policies", "the view policies")
    outcome = run_block("solve", game, arguments.parse_keys(keys), workers, workspace)
    if policies:
        show_policies(outcome.workspace, outcome.selection.config_ids)
    show_outcome(outcome, destination, first_view_sql)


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

    if query := _QUERIES.get(sweep.kinds[0]):
        return query
    first = sweep.requests[0].configuration
    figure = simulation_of(first.game).main_figure
    order = f"2{' DESC' if figure.higher_is_better else ''}"
    return f"SELECT label, {figure.name} FROM {first.game}_summary ORDER BY {order} LIMIT 5"
