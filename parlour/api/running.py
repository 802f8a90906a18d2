"""The functions that play and solve."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from pandas import DataFrame
from pydantic import SkipValidation

from parlour import flows
from parlour.api.asking import sql
from parlour.api.frames import first_frame_of, frames_of, swept_in_pairs, with_swept_parameters
from parlour.api.validation import checked
from parlour.base import Location
from parlour.flows.execution import RunOptions, run_in_threads, run_options
from parlour.flows.launching import call_flow
from parlour.results import COUNTERS, TRAININGS, Outcome, compare_sql, ranking_sql, search_result
from parlour.tasks.comparisons import Comparison, Contest
from parlour.tasks.keys import game_name, is_list, with_strategy
from parlour.tasks.sweeps import (
    Sweep,
    sweep_at,
    sweep_of_block,
    sweep_of_comparison,
    sweep_of_search,
)
from parlour.tasks.tuning import Study

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster

    Scheduler: TypeAlias = str | Client | Cluster | None
else:
    Scheduler = Any  # `run_options` checks it, without loading Dask.
Workers: TypeAlias = SkipValidation[int | None]


@checked
def run(
    sweep: Location | Mapping[str, Any],
    *,
    workspace: Location | None = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    cluster: Location | None = None,
    stop_after: str | None = None,
    wait_for_workers: str | None = None,
) -> dict[str, DataFrame]:
    """Runs the flow `run_sweep` on a sweep file, a built-in sweep, or what such a file would hold.

    Gives the sweep's rows of each summary view, and of `standings`, `trials`, `trainings` and
    `exploits`, by the view's name. A Dask client or cluster that is given as `scheduler` is left
    open. One that the file `cluster` describes is opened for the run, and closed after it.
    """
    options = run_options(workspace, workers, scheduler, wait_for_workers, cluster)
    return frames_of(_run_on_dask(sweep_at(sweep, stop_after), options))


@checked
def simulate(
    game: str, *, workspace: Location | None = None, workers: Workers = None, **keys: Any
) -> DataFrame:
    """Plays one block of a sweep in this process, and gives its rows of the game's summary.

    The keys are those of a `[[simulate]]` block, so a list is an axis. The rows cover all that is
    stored for each configuration, which may be more games than were asked for.
    """
    return first_frame_of(_run_block("simulate", game, keys, workspace, workers))


@checked
def compare(
    game: str,
    a: SkipValidation[str | Mapping[str, Any]],
    b: SkipValidation[str | Mapping[str, Any]],
    *,
    workspace: Location | None = None,
    workers: Workers = None,
    **keys: Any,
) -> DataFrame:
    """Plays two strategies on the same deals, and gives B - A with its paired 95% interval.

    There is a row for each combination of the keys, which are those of `simulate` and `metric`.
    Each interval holds by itself: among twenty rows, expect one to miss.
    """
    options, contest = run_options(workspace, workers), Contest(game, keys)
    outcome = run_in_threads(sweep_of_comparison(contest, a, b), options)
    outcome.raise_any_error()
    pairs = outcome.goals_of(Comparison)[0].pairs
    frame = sql(compare_sql(contest.figure, pairs), workspace=workspace)
    return with_swept_parameters(frame, swept_in_pairs(frame, pairs, contest.parameters))


@checked
def tournament(
    game: str,
    *strategies: Any,
    workspace: Location | None = None,
    workers: Workers = None,
    **keys: Any,
) -> DataFrame:
    """Ranks strategies on the same deals, and gives a row for each, best first.

    With none named, all the built-in ones enter. The keys are those of a `[[tournament]]` block.
    The view `head_to_head` has each pairing.
    """
    entrants = [each for own in strategies for each in (own if is_list(own) else [own])]
    outcome = _run_block("tournament", game, with_strategy(keys, entrants), workspace, workers)
    return sql(ranking_sql(game_name(game), outcome.selection), workspace=workspace)


@checked
def tune(
    game: str,
    strategy: SkipValidation[str],
    *,
    workspace: Location | None = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    wait_for_workers: str | None = None,
    **keys: Any,
) -> DataFrame:
    """Searches a strategy's parameters through Prefect and Dask, and gives the values tried.

    The keys are those of `parlour tune`: `**{"strategy.reach": "0..12"}`. The best row comes first,
    and its figure flatters it. Under `weights`, the rows are those of the last generation. Quote
    `attrs["verdicts"]`, from fresh deals. Unless they show a gain, `attrs["winner"]` is the
    strategy as it was given.
    """
    options = run_options(workspace, workers, scheduler, wait_for_workers)
    outcome = _run_on_dask(sweep_of_search(game, strategy, keys), options)
    outcome.raise_any_error()
    [study] = outcome.goals_of(Study)
    figure = study.space.contest.figure
    frame = DataFrame(
        {"strategy": study.space.label_of(values), **values, figure.name: value}
        for values, value in study.ranking
    )
    winner, judged = search_result(options.workspace, study)
    frame.attrs = {"winner": winner, "verdicts": [text for _, text in judged]}
    return frame


@checked
def train(
    game: str,
    *,
    workspace: Location | None = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    wait_for_workers: str | None = None,
    **keys: Any,
) -> DataFrame:
    """Trains nets through Prefect and Dask, and gives their rows of `trainings`.

    The keys are those of a `[[train]]` block. `learned(training=ID)` seats one by its `config_id`.
    """
    options = run_options(workspace, workers, scheduler, wait_for_workers)
    outcome = _run_on_dask(sweep_of_block("train", game, keys), options)
    outcome.raise_any_error()
    return sql(TRAININGS.rows_sql(outcome.selection), workspace=workspace)


@checked
def exploit(
    game: str,
    strategy: Any,
    *,
    workspace: Location | None = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    wait_for_workers: str | None = None,
    **keys: Any,
) -> DataFrame:
    """Finds a counter to a bot, or to each of a list, and gives their rows of `exploits`.

    The keys are those of an `[[exploit]]` block. It runs in this process, unless it is given a
    `scheduler`. Unless `is_exact`, a `win_pct` is a floor: a better counter may exist. In a game
    that is played from its layout, `nash_conv` and `gains` are exact.
    """
    options = run_options(workspace, workers, scheduler, wait_for_workers)
    sweep = sweep_of_block("exploit", game, with_strategy(keys, strategy))
    outcome = (run_in_threads if scheduler is None else _run_on_dask)(sweep, options)
    outcome.raise_any_error()
    return sql(COUNTERS.rows_sql(outcome.selection), workspace=workspace)


@checked
def solve(
    game: str, *, workspace: Location | None = None, workers: Workers = None, **keys: Any
) -> DataFrame:
    """Solves one block of a sweep in this process, and gives its rows of `solve_summary`.

    The keys are those of a `[[solve]]` block. A missed target is no error: look at `converged`.
    """
    return first_frame_of(_run_block("solve", game, keys, workspace, workers))


def _run_block(
    kind: str, game: str, keys: dict[str, Any], workspace: Location | None, workers: int | None
) -> Outcome:
    outcome = run_in_threads(sweep_of_block(kind, game, keys), run_options(workspace, workers))
    outcome.raise_any_error()
    return outcome


def _run_on_dask(sweep: Sweep, options: RunOptions) -> Outcome:
    return call_flow(lambda: flows.run_sweep, sweep, options)
