"""Plays two strategies on the same deals, and words the difference."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from parlour.base import WorkFailed, decimals_for
from parlour.flows.runtime.game_catalog import catalog, simulated_game
from parlour.flows.runtime.in_process import run_here
from parlour.flows.runtime.noisy_values import with_stored_values
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.seated_policies import with_policies
from parlour.games.contract import Figure, Rules, simulation_of
from parlour.tasks import Configuration
from parlour.tasks.simulation import GamesBudget
from parlour.tasks.sweeps import Contest, Request, Sweep, Written
from parlour.warehouse import Workspace, constant, identifier, literal, named_rows, reading
from parlour.warehouse.views import paired_sql

Pair = tuple[Request, Request]


def play_pairs(contest: Contest, a: Written, b: Written, options: RunOptions) -> list[Pair]:
    pairs = contest.pairs(a, b)
    if contest.caveat:
        options.watcher.warn(contest.caveat)
    outcome = run_here(Sweep(f"compare {contest.game}", kept_in_full(pairs)), options)
    if outcome.error:
        raise WorkFailed(outcome.error)
    return pairs_as_stored(pairs, options.workspace)


def pairs_as_stored(pairs: Sequence[Pair], workspace: Workspace) -> list[Pair]:
    requests = [request for pair in pairs for request in pair]
    found = with_stored_values(with_policies(requests, workspace), workspace)
    return list(zip(found[::2], found[1::2], strict=True))


def kept_in_full(pairs: Sequence[Pair]) -> list[Request]:
    """Games are paired one by one, so every one of them is kept."""
    requests = {}
    for request in (request for pair in pairs for request in pair):
        budget = request.budget
        assert isinstance(budget, GamesBudget)
        budget = replace(budget, keep_games=max(budget.keep_games, budget.games or 0))
        requests[request.configuration.config_id] = Request(request.configuration, budget)
    return list(requests.values())


def compare_sql(figure: Figure, pairs: Sequence[Pair]) -> str:
    """A row for each pair: what was played, and what the `compare` macro would make of it."""
    first = pairs[0][0].configuration
    rows = [_pair_row(n, a.configuration, b.configuration) for n, (a, b) in enumerate(pairs)]
    described = ", ".join(map(identifier, ["a", "b", *_all_options(first), "seed"]))
    paired = paired_sql(
        [simulated_game(first.game, simulation_of(first.game))], literal(figure.name)
    )
    return f"""
        WITH asked(position, {described}, id_a, id_b) AS (VALUES {", ".join(rows)})
        SELECT {described}, paired.* EXCLUDE (id_a, id_b), id_a AS config_a, id_b AS config_b
        FROM asked JOIN ({paired}) paired USING (id_a, id_b) ORDER BY position
    """


def verdict(figure: Figure, row: Mapping[str, Any], a: str, b: str) -> str:
    """One sentence on a row of `compare_sql`."""
    pairs, difference = f"{row['pairs']:,} pairs of games", row["difference"]
    if row["ci_high"] is None:
        return "No difference shown at this sample size (1 pair of games)."
    margin = row["ci_high"] - difference
    places = decimals_for(margin)
    if row["ci_low"] <= 0 <= row["ci_high"]:
        found = f"{difference:+.{places}f} ±{margin:.{places}f} in {figure.name}"
        return f"No difference shown at this sample size: {found}, over {pairs}."
    said = figure.verdict.format(
        amount=f"{abs(difference):.{places}f}", more=figure.more[difference < 0]
    )
    better = b if (difference > 0) == figure.higher_is_better else a
    return f"{b} {said}, ±{margin:.{places}f}, over {pairs}. {better} is better."


def _pair_row(position: int, a: Configuration, b: Configuration) -> str:
    values = [
        position,
        a.label,
        b.label,
        *_all_options(a).values(),
        a.seed,
        a.config_id,
        b.config_id,
    ]
    return f"({', '.join(map(constant, values))})"


def _all_options(configuration: Configuration) -> dict[str, Any]:
    rules: Rules = simulation_of(configuration.game).rules(**configuration.options)
    return rules.model_dump()


def verdicts_on(
    workspace: Workspace, figure: Figure, pairs: Sequence[Pair], a: str, b: str
) -> list[tuple[dict[str, Any], str]]:
    """Each pair's row of `compare_sql`, with its verdict."""
    query = compare_sql(figure, pairs)
    rows = reading(workspace, catalog(), lambda connection: named_rows(connection, query))
    return [(row, verdict(figure, row, a, b)) for row in rows]
