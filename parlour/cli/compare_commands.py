"""The commands `compare` and `tune`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from parlour import flows
from parlour.base import print_sheet, say
from parlour.cli import arguments
from parlour.cli.arguments import Format
from parlour.cli.output import chosen_format, write_rows
from parlour.cli.run_commands import interruptible
from parlour.flows.runtime import run_options

if TYPE_CHECKING:
    from parlour.flows.runtime import Pair
    from parlour.games.contract import Figure
    from parlour.warehouse import Workspace

_STRATEGY = "A strategy: a name, FILE:name, or with values, name(key=value)."
_BEST_SHOWN = 5


def compare(
    game: arguments.GameName,
    a: Annotated[str, typer.Argument(metavar="A", help=_STRATEGY)],
    b: Annotated[str, typer.Argument(metavar="B", help="The other one.")],
    keys: arguments.Keys = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workers: arguments.Workers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Play two strategies on the same deals, and say which is better.

    metric= picks the figure. Among rivals, each takes seat 0 against a table of A, or of against=.
    """
    from parlour.flows.runtime import compare_sql, play_pairs
    from parlour.tasks.sweeps import Contest

    options = run_options(workspace, workers)
    form = chosen_format(form, output, options.workspace)
    contest = Contest(game, arguments.parse_keys(keys))
    with interruptible():
        pairs = play_pairs(contest, a, b, options)
    if form is Format.table and not output:
        _show_verdicts(options.workspace, contest.figure, pairs, a, b)
    else:
        write_rows(compare_sql(contest.figure, pairs), form, output, options.workspace)


def tune(
    game: arguments.GameName,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help="A name, or FILE:name.")],
    keys: arguments.Keys = None,
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    wait_for_workers: arguments.WaitForWorkers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Search a strategy's parameters, and test the winner on fresh deals.

    For example: parlour tune the_game simple strategy.reach=0..12 players=3 trials=40 games=10k
    """
    from parlour.base import sheet_of
    from parlour.flows.runtime import run_search

    options = run_options(workspace, workers, scheduler, wait_for_workers)
    with interruptible():
        search, tuned = run_search(
            lambda: flows.tune_strategy, game, strategy, arguments.parse_keys(keys), options
        )
    figure, winner = search.contest.figure, tuned.ranking[0][0]
    rows = [(*map(values.get, winner), value) for values, value in tuned.ranking[:_BEST_SHOWN]]
    title = f"The best of {tuned.trials:,} trials, on the deals of seed {search.seed}"
    print_sheet(sheet_of(title, [*winner, figure.name], rows))
    say(f"Winner: {tuned.winner}")
    say(f"Against the defaults, on deals that the search never saw (seed {search.seed + 1}):\n")
    _show_verdicts(options.workspace, figure, tuned.final, "The default", "The winner")


def _show_verdicts(
    workspace: Workspace, figure: Figure, pairs: Sequence[Pair], a: str, b: str
) -> None:
    from parlour.flows.runtime import verdicts_on

    for number, (row, verdict) in enumerate(verdicts_on(workspace, figure, pairs, a, b)):
        if number:
            say()
        width = max(len(row["a"]), len(row["b"]))
        for side in "ab":
            say(f"{side.upper()}  {row[side]:<{width}}  {figure.name} {row[f'mean_{side}']:.2f}")
        say(verdict)
