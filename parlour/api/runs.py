"""The functions that play and solve."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from pandas import DataFrame
from pydantic import SkipValidation

from parlour.api.experiments import make_card, run_block, run_comparison, run_on_dask, run_search
from parlour.api.frames import first_frame_of, frames_of, swept_in_pairs, with_swept_parameters
from parlour.api.queries import sql
from parlour.api.validation import checked
from parlour.base import Location, taking
from parlour.flows.execution import RunOptions, run_options
from parlour.results import COUNTERS, TRAININGS, Outcome, playtests_sql, ranking_sql, search_result
from parlour.tasks.keys import game_name, is_list, with_strategy
from parlour.tasks.sweeps import sweep_at

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster

    Scheduler: TypeAlias = str | Client | Cluster | None
else:
    Scheduler = Any  # `run_options` checks it, without loading Dask.
Strategy: TypeAlias = SkipValidation[str | Mapping[str, Any]]
Own = ParamSpec("Own")
Result = TypeVar("Result")


def _options(
    workspace: Location | None = None,
    workers: SkipValidation[int | None] = None,
    scheduler: Scheduler = None,
    cluster: Location | None = None,
    wait_for_workers: str | None = None,
) -> RunOptions:
    return run_options(workspace, workers, scheduler, wait_for_workers, cluster)


def _experiment(function: Callable[Concatenate[RunOptions, Own], Result]) -> Callable[Own, Result]:
    """Has a function take the keywords of `_options`, which say where its work is done."""
    return checked(taking(_options, function))


@_experiment
def run(
    options: RunOptions, /, sweep: Location | Mapping[str, Any], *, stop_after: str | None = None
) -> dict[str, DataFrame]:
    """Runs the flow `run_sweep` on a sweep file, a built-in sweep, or what such a file would hold.

    Gives the sweep's rows of each summary view, and of `standings`, `trials`, `trainings`,
    `exploits` and `playtests`, by the view's name. A Dask client or cluster that is given as
    `scheduler` is left open. One that the file `cluster` describes is opened for the run, and
    closed after it.
    """
    return frames_of(run_on_dask(sweep_at(sweep, stop_after), options))


@_experiment
def simulate(options: RunOptions, /, game: str, **keys: Any) -> DataFrame:
    """Plays one block of a sweep, and gives its rows of the game's summary.

    The keys are those of a `[[simulate]]` block, so a list is an axis. The rows cover all that is
    stored for each configuration, which may be more games than were asked for.
    """
    return first_frame_of(run_block("simulate", game, keys, options))


@_experiment
def solve(options: RunOptions, /, game: str, **keys: Any) -> DataFrame:
    """Solves one block of a sweep, and gives its rows of `solve_summary`.

    The keys are those of a `[[solve]]` block. A missed target is no error: look at `converged`.
    """
    return first_frame_of(run_block("solve", game, keys, options))


@_experiment
def compare(options: RunOptions, /, game: str, a: Strategy, b: Strategy, **keys: Any) -> DataFrame:
    """Plays two strategies on the same deals, and gives B - A with its paired 95% interval.

    There is a row for each combination of the keys, which are those of `simulate` and `metric`.
    Each interval holds by itself: among twenty rows, expect one to miss.
    """
    compared = run_comparison(game, a, b, keys, options)
    frame = sql(compared.sql, workspace=options.workspace.root)
    swept = swept_in_pairs(frame, compared.pairs, compared.contest.parameters)
    return with_swept_parameters(frame, swept)


@_experiment
def tournament(options: RunOptions, /, game: str, *strategies: Any, **keys: Any) -> DataFrame:
    """Ranks strategies on the same deals, and gives a row for each, best first.

    With none named, all the built-in ones enter. The keys are those of a `[[tournament]]` block.
    The view `head_to_head` has each pairing.
    """
    entrants = [each for own in strategies for each in (own if is_list(own) else [own])]
    outcome = run_block("tournament", game, with_strategy(keys, entrants), options)
    return _rows(outcome, ranking_sql(game_name(game), outcome.selection))


@_experiment
def tune(
    options: RunOptions, /, game: str, strategy: SkipValidation[str], **keys: Any
) -> DataFrame:
    """Searches a strategy's parameters through Prefect and Dask, and gives the values tried.

    The keys are those of `parlour tune`: `**{"strategy.reach": "0..12"}`. The best row comes first,
    and its figure flatters it. Under `weights`, the rows are those of the last generation. Quote
    `attrs["verdicts"]`, from fresh deals. Unless they show a gain, `attrs["winner"]` is the
    strategy as it was given.
    """
    _, study = run_search(game, strategy, keys, options)
    figure = study.space.contest.figure
    frame = DataFrame(
        {"strategy": study.space.label_of(values), **values, figure.name: value}
        for values, value in study.ranking
    )
    winner, judged = search_result(options.workspace, study)
    frame.attrs = {"winner": winner, "verdicts": [text for _, text in judged]}
    return frame


@_experiment
def train(options: RunOptions, /, game: str, **keys: Any) -> DataFrame:
    """Trains nets through Prefect and Dask, and gives their rows of `trainings`.

    The keys are those of a `[[train]]` block. `learned(training=ID)` seats one by its `config_id`.
    """
    outcome = run_block("train", game, keys, options)
    return _rows(outcome, TRAININGS.rows_sql(outcome.selection))


@_experiment
def exploit(options: RunOptions, /, game: str, strategy: Any, **keys: Any) -> DataFrame:
    """Finds a counter to a bot, or to each of a list, and gives their rows of `exploits`.

    The keys are those of an `[[exploit]]` block. Unless `is_exact`, a `win_pct` is a floor: a
    better counter may exist. In a game with a layout, `nash_conv` and `gains` are exact.
    """
    outcome = run_block("exploit", game, with_strategy(keys, strategy), options)
    return _rows(outcome, COUNTERS.rows_sql(outcome.selection))


@_experiment
def playtest(options: RunOptions, /, game: str, **keys: Any) -> DataFrame:
    """Asks of some rules what a designer asks, and gives their rows of `playtests`.

    The keys are those of a `[[playtest]]` block, so a list is an axis. Each interval holds by
    itself. `attrs["findings"]` says in words what is more than chance explains.
    """
    name = game_name(game)
    outcome = run_block("playtest", game, keys, options)
    frame = _rows(outcome, playtests_sql(name, outcome.selection))
    frame.attrs = {"findings": [each.text for each in outcome.findings]}
    return frame


@_experiment
def card(options: RunOptions, /, game: str, output: Location, **keys: Any) -> Path:
    """Writes one page of rules of thumb, with how they do against the bots, and gives its path.

    `output` ends in .pdf, .html, .txt, .png or .svg. The keys are the game's options, and `games`.
    """
    make_card(game, Path(output), keys, options)
    return Path(output)


def _rows(outcome: Outcome, query: str) -> DataFrame:
    outcome.raise_any_error()
    return sql(query, workspace=outcome.workspace.root)
