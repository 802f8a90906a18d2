"""`compare` and `tune`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from parlour._cli import _options as options
from parlour._cli._options import Format
from parlour._cli._querying import chosen_format, write_rows
from parlour._cli._running import interruptible
from parlour._places import setting_for
from parlour._tables import show
from parlour._terminal import say

if TYPE_CHECKING:
    from parlour.flows._comparing import Pair
    from parlour.games._contract import Figure
    from parlour.warehouse._workspace import Workspace

_STRATEGY = "A strategy: a name, FILE:name, or with values, name(key=value)."
_BEST_SHOWN = 5


def compare(
    game: options.GameName,
    a: Annotated[str, typer.Argument(metavar="A", help=_STRATEGY)],
    b: Annotated[str, typer.Argument(metavar="B", help="The other one.")],
    keys: options.Keys = None,
    form: options.FormatChoice = None,
    output: options.Output = None,
    workers: options.Workers = None,
    workspace: options.Workspace = None,
) -> None:
    """Play two strategies on the same deals, and say which is better.

    metric= picks the figure. Among rivals, each takes seat 0 against a table of A, or of against=.
    """
    from parlour.flows._comparing import compare_sql, play_pairs
    from parlour.tasks.sweeps._contest import Contest

    form, setting = chosen_format(form, output), setting_for(workspace, workers)
    contest = Contest(game, options.parse_keys(keys))
    with interruptible():
        pairs = play_pairs(contest, a, b, setting)
    if form is Format.table and not output:
        _show_verdicts(setting.workspace, contest.figure, pairs, a, b)
    else:
        write_rows(compare_sql(contest.figure, pairs), form, output, workspace)


def tune(
    game: options.GameName,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help="A name, or FILE:name.")],
    keys: options.Keys = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    workspace: options.Workspace = None,
) -> None:
    """Search a strategy's parameters, and test the winner on fresh deals.

    For example: parlour tune the_game simple strategy.reach=0..12 players=3 trials=40 games=10k
    """
    from parlour.flows import _tuning
    from parlour.flows._sheets import sheet_of
    from parlour.tasks._search import Search

    setting = setting_for(workspace, workers, scheduler)
    search = Search(game, strategy, options.parse_keys(keys))
    with interruptible():
        tuned = _tuning.tune(search, setting)
    figure, winner = search.contest.figure, tuned.ranking[0][0]
    rows = [(*map(values.get, winner), value) for values, value in tuned.ranking[:_BEST_SHOWN]]
    title = f"The best of {tuned.trials:,} trials, on the deals of seed {search.seed}"
    show(sheet_of(title, [*winner, figure.name], rows))
    say(f"Winner: {_tuning.label_of(search, winner)}")
    say(f"Against the defaults, on deals that the search never saw (seed {search.seed + 1}):\n")
    _show_verdicts(setting.workspace, figure, tuned.final, "The default", "The winner")


def _show_verdicts(
    workspace: Workspace, figure: Figure, pairs: Sequence[Pair], a: str, b: str
) -> None:
    from parlour.flows._catalog import catalog
    from parlour.flows._comparing import compare_sql, verdict
    from parlour.warehouse._connection import named_rows
    from parlour.warehouse._query import reading

    query = compare_sql(figure, pairs)
    rows = reading(workspace, catalog(), lambda connection: named_rows(connection, query))
    for row in rows:
        width = max(len(row["a"]), len(row["b"]))
        for side in "ab":
            say(f"{side.upper()}  {row[side]:<{width}}  {figure.name} {row[f'mean_{side}']:.2f}")
        say(verdict(figure, row, a, b) + ("" if row is rows[-1] else "\n"))
