"""The commands `compare` and `tune`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from parlour.base import print_sheet, say, sheet_of
from parlour.cli import arguments
from parlour.cli.output import Destination
from parlour.cli.running import run_here, run_on_dask

if TYPE_CHECKING:
    from parlour.games.contract import Figure

_STRATEGY = "A strategy: a name, FILE:name, or with values, name(key=value)."
_BEST_SHOWN, _WIDEST_PADDED = 5, 80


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
    from parlour.flows.execution import run_options
    from parlour.results import compare_sql, compared_rows, verdict
    from parlour.tasks.comparisons import Comparison, Contest
    from parlour.tasks.sweeps import sweep_of_comparison

    options = run_options(workspace, workers)
    destination = Destination(form, output, options.workspace)
    contest = Contest(game, arguments.parse_keys(keys))
    outcome = run_here(sweep_of_comparison(contest, a, b), options)
    outcome.raise_any_error()
    pairs = outcome.goals_of(Comparison)[0].pairs
    if destination.is_for_reading:
        rows = compared_rows(options.workspace, contest.figure, pairs)
        _show_verdicts(contest.figure, [(row, verdict(contest.figure, row, a, b)) for row in rows])
    else:
        destination.write_query(compare_sql(contest.figure, pairs))


def tune(
    game: arguments.GameName,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help="A name, or FILE:name.")],
    keys: arguments.Keys = None,
    form: arguments.FormatChoice = None,
    output: arguments.Output = None,
    workers: arguments.Workers = None,
    scheduler: arguments.Scheduler = None,
    wait_for_workers: arguments.WaitForWorkers = None,
    workspace: arguments.WorkspaceFolder = None,
) -> None:
    """Search a strategy's parameters, and test the best values on fresh deals.

    For example: parlour tune the_game simple strategy.reach=0..12 players=3 trials=40 games=10k

    weights=all, or weights=a,b,c, searches many parameters around their present values.
    """
    from parlour.flows.execution import run_options
    from parlour.results import SEARCHES, search_result
    from parlour.tasks.sweeps import sweep_of_search
    from parlour.tasks.tuning import Study

    options = run_options(workspace, workers, scheduler, wait_for_workers)
    destination = Destination(form, output, options.workspace)
    outcome = run_on_dask(sweep_of_search(game, strategy, arguments.parse_keys(keys)), options)
    outcome.raise_any_error()
    [study] = outcome.goals_of(Study)
    winner, verdicts = search_result(options.workspace, study)
    if not destination.is_for_reading:
        destination.write_query(SEARCHES.rows_sql(outcome.selection))
        destination.say(f"Winner: {winner}")
        return
    figure, seed, best = study.space.contest.figure, study.space.seed, study.ranking[:_BEST_SHOWN]
    if best and study.space.method.seed_of(0, seed) == seed:
        rows = [(*map(values.get, best[0].values), value) for values, value in best]
        title = f"The best of {len(study.trials):,} trials, on the deals of seed {seed}"
        print_sheet(sheet_of(title, [*best[0].values, figure.name], rows))
    if study.final is None:
        say(f"The search has no winner yet: {len(study.trials):,} of its trials are done.")
        return
    say(
        f"The strategy as given (A) and the candidate (B), on the fresh deals of seed {seed + 1}:\n"
    )
    _show_verdicts(figure, verdicts)
    say(f"\nWinner: {winner}")


def _show_verdicts(figure: Figure, verdicts: Sequence[tuple[dict[str, Any], str]]) -> None:
    for number, (row, verdict) in enumerate(verdicts):
        if number:
            say()
        width = min(max(len(row["a"]), len(row["b"])), _WIDEST_PADDED)
        for side in "ab":
            say(f"{side.upper()}  {row[side]:<{width}}  {figure.name} {row[f'mean_{side}']:.2f}")
        say(verdict)
