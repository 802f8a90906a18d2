"""The Python interface.

Each function takes `workspace`, which defaults to `PARLOUR_WORKSPACE` and then to `./results`.
It raises `BadInput` before it has changed anything, or `WorkFailed` with what was finished stored.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from parlour.base import BadInput as BadInput
from parlour.base import WorkFailed as WorkFailed
from parlour.flows.runtime import Location, catalog, run_options, sweep_at, workspace_at
from parlour.warehouse import Workspace, reading, run_query

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster
    from pandas import DataFrame

    from parlour.flows.runtime import Outcome, Policy
    from parlour.warehouse import Connection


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

    Gives the sweep's rows of each summary view, by the view's name. A Dask client or cluster that
    is given as `scheduler` is left open.
    """
    from parlour import flows
    from parlour.flows.runtime import call_flow, sweep_parameters

    options = run_options(workspace, workers, scheduler, wait_for_workers)
    wanted = sweep_at(sweep, stop_after)
    parameters = sweep_parameters(sweep, wanted, options)
    outcome, _ = call_flow(lambda: flows.run_sweep(**parameters), options, wanted)
    return _frames(options.workspace, outcome)


def simulate(
    game: str, *, workspace: Location | None = None, workers: int | None = None, **keys: Any
) -> DataFrame:
    """Plays one block of a sweep in this process, and gives its rows of the game's summary.

    The keys are those of a `[[simulate]]` block, so a list is an axis. The rows cover all that is
    stored for each configuration, which may be more games than were asked for.
    """
    return _first_frame(_run_block("simulate", game, keys, workspace, workers))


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
    return sql(compare_sql(contest.figure, pairs), workspace=workspace)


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
    from parlour.tasks.sweeps import game_name, is_list

    if entrants := [each for own in strategies for each in (own if is_list(own) else [own])]:
        if "strategy" in keys:
            raise BadInput("name the strategies either by themselves or with strategy=, not both.")
        keys["strategy"] = entrants
    outcome = _run_block("tournament", game, keys, workspace, workers)
    return sql(ranking_sql(game_name(game), outcome.tournament_ids), workspace=workspace)


def solve(
    game: str, *, workspace: Location | None = None, workers: int | None = None, **keys: Any
) -> DataFrame:
    """Solves one block of a sweep in this process, and gives its rows of `solve_summary`.

    The keys are those of a `[[solve]]` block. A missed target is no error: look at `converged`.
    """
    return _first_frame(_run_block("solve", game, keys, workspace, workers))


def policy(config_id: str, *, workspace: Location | None = None) -> Policy:
    """A stored solve's policy, which answers for any infoset, listed in `policies` or not.

    `policy("2266|2x3")` gives the chance of each legal move. The id's beginning will do.
    """
    from parlour.flows.runtime import stored_policy

    return stored_policy(workspace_at(workspace), config_id)


def sql(query: str, *, workspace: Location | None = None) -> DataFrame:
    """Runs a read-only query on the warehouse."""
    return run_query(workspace_at(workspace), catalog(), query, _as_frame)


def _as_frame(connection: Connection, query: str) -> DataFrame:
    frame: DataFrame = connection.execute(query).df()
    return frame


def _run_block(
    kind: str, game: str, keys: dict[str, Any], workspace: Location | None, workers: int | None
) -> Outcome:
    from parlour.flows.runtime import run_here
    from parlour.tasks.sweeps import sweep_of_block

    outcome = run_here(sweep_of_block(kind, game, keys), run_options(workspace, workers))
    if outcome.error:
        raise WorkFailed(outcome.error)
    return outcome


def _first_frame(outcome: Outcome) -> DataFrame:
    return next(iter(_frames(outcome.workspace, outcome).values()))  # Added solves come last.


def _frames(workspace: Workspace, outcome: Outcome) -> dict[str, DataFrame]:
    from parlour.flows.runtime import shown_sql, summaries_of

    if outcome.error:
        raise WorkFailed(outcome.error)

    def read(connection: Connection) -> dict[str, DataFrame]:
        views = [summary.view for summary in summaries_of(connection, outcome.config_ids)]
        rows = "SELECT * EXCLUDE position FROM ({}) ORDER BY position, COLUMNS(*)"
        return {
            v: _as_frame(connection, rows.format(shown_sql(v, outcome.config_ids))) for v in views
        }

    return reading(workspace, catalog(), read)
