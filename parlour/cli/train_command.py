"""The command `train`."""

from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.cli.running import run_on_dask, show_outcome


def train(
    game: arguments.GameName,
    keys: arguments.Keys = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    wait_for_workers: arguments.WaitForWorkers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Teach a net to play, by self-play or against a bot, through Prefect and Dask.

    For example: parlour train perudo dice=3 games=200k
    """
    from parlour.flows.execution import run_options
    from parlour.results import first_view_sql
    from parlour.tasks.sweeps import sweep_of_block

    options = run_options(workspace, workers, scheduler, wait_for_workers)
    destination = Destination(form, output, options.workspace)
    outcome = run_on_dask(sweep_of_block("train", game, arguments.parse_keys(keys)), options)
    show_outcome(outcome, destination, first_view_sql)
