"""The functions that play and solve."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from parlour.api.argument_types import checked
from parlour.api.asking import sql
from parlour.api.frames import first_frame_of, frames_of, swept_in_pairs, with_swept_parameters
from parlour.base import WorkFailed
from parlour.flows.runtime import Location, run_options, sweep_at

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster
    from pandas import DataFrame

    from parlour.flows.runtime import Outcome


@checked
def run(
    sweep: Location | Mapping[str, Any],
    *,
    workspace: Location | None = None,
    workers: int | None = None,
    scheduler: str | Client | Cluster | None = None,
    stop_after: str | None = None,
    wait_for_workers: str | None = None,
) -> dict[str, DataFrame]:
    """Runs the flow `run_sweep` on a sweep file, a built-in sweep, or what such a file would hold.

    Gives the sweep's rows of each summary view, and of `standings`, by the view's name. A Dask
    client or cluster that is given as `scheduler` is left open.
    """
    from parlour import flows
    from parlour.flows.runtime import call_flow, sweep_parameters

    options = run_options(workspace, workers, scheduler, wait_for_workers)
    wanted = sweep_at(sweep, stop_after)
    parameters = sweep_parameters(sweep, wanted, options)
    outcome, _ = call_flow(lambda: flows.run_sweep(**parameters), options, wanted)
    return frames_of(outcome)


@checked
def simulate(
    game: str, *, workspace: Location | None = None, workers: int | None = None, **keys: Any
) -> DataFrame:
    """Plays one block of a sweep in this process, and gives its rows of the game's summary.

    The keys are those of a `[[simulate]]` block, so a list is an axis. The rows cover all that is
    stored for each configuration, which may be more games than were asked for.
    """
    return first_frame_of(_run_block("simulate", game, keys, workspace, workers))


@checked
def compare(
    game: str,
    a: str | Mapping[str, Any],
    b: str | Mapping[str, Any],
    *,
    workspace: Location | None = None,
    workers: int | None = None,
    **keys: Any,
) -> DataFrame:
    """Plays two strategies on the same deals, and gives B - A with its paired 95% interval.

    There is a row for each combination of the keys, which are those of `simulate` and `metric`.
    Each interval holds by itself: among twenty rows, expect one to miss.
    """
    from parlour.flows.runtime import compare_sql, play_pairs
    from parlour.tasks.sweeps import Contest

    options, contest = run_options(workspace, workers), Contest(game, keys)
    pairs = play_pairs(contest, a, b, options)
    frame = sql(compare_sql(contest.figure, pairs), workspace=workspace)
    return with_swept_parameters(frame, swept_in_pairs(frame, pairs, contest.parameters))


@checked
def tournament(
    game: str,
    *strategies: Any,
    workspace: Location | None = None,
    workers: int | None = None,
    **keys: Any,
) -> DataFrame:
    """Ranks strategies on the same deals, and gives a row for each, best first.

    With none named, all the built-in ones enter. The keys are those of a `[[tournament]]` block.
    The view `head_to_head` has each pairing.
    """
    from parlour.flows.runtime import ranking_sql
    from parlour.tasks.sweeps import game_name, is_list, with_entrants

    entrants = [each for own in strategies for each in (own if is_list(own) else [own])]
    outcome = _run_block("tournament", game, with_entrants(keys, entrants), workspace, workers)
    return sql(ranking_sql(game_name(game), outcome.tournament_ids), workspace=workspace)


@checked
def tune(
    game: str,
    strategy: str,
    *,
    workspace: Location | None = None,
    workers: int | None = None,
    scheduler: str | Client | Cluster | None = None,
    wait_for_workers: str | None = None,
    **keys: Any,
) -> DataFrame:
    """Runs the flow `tune_strategy`, and gives a row for each set of values tried, best first.

    The keys are those of `parlour tune`: `**{"strategy.reach": "0..12"}`. The best row's figure
    flatters it. Quote `attrs["verdicts"]`, which judge `attrs["winner"]` on fresh deals.
    """
    from pandas import DataFrame

    from parlour import flows
    from parlour.flows.runtime import label_of, run_search, verdicts_on

    options = run_options(workspace, workers, scheduler, wait_for_workers)
    search, tuned = run_search(lambda: flows.tune_strategy, game, strategy, keys, options)
    figure = search.contest.figure
    frame = DataFrame(
        {"strategy": label_of(search, values), **values, figure.name: value}
        for values, value in tuned.ranking
    )
    judged = verdicts_on(options.workspace, figure, tuned.final, "The default", "The winner")
    frame.attrs = {"winner": tuned.winner, "verdicts": [text for _, text in judged]}
    return frame


@checked
def solve(
    game: str, *, workspace: Location | None = None, workers: int | None = None, **keys: Any
) -> DataFrame:
    """Solves one block of a sweep in this process, and gives its rows of `solve_summary`.

    The keys are those of a `[[solve]]` block. A missed target is no error: look at `converged`.
    """
    return first_frame_of(_run_block("solve", game, keys, workspace, workers))


def _run_block(
    kind: str, game: str, keys: dict[str, Any], workspace: Location | None, workers: int | None
) -> Outcome:
    from parlour.flows.runtime import run_here
    from parlour.tasks.sweeps import sweep_of_block

    outcome = run_here(sweep_of_block(kind, game, keys), run_options(workspace, workers))
    if outcome.error:
        raise WorkFailed(outcome.error)
    return outcome
