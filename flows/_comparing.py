"""Plays two strategies on the same deals, and words the difference."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from parlour.flows._running import Setting, run_here
from parlour.flows._sheets import decimals_for
from parlour.games._contract import Figure
from parlour.games._errors import WorkFailed
from parlour.tasks._configuration import Configuration
from parlour.tasks.simulation._budget import GamesBudget
from parlour.tasks.sweeps._contest import Contest, Written
from parlour.tasks.sweeps._sweep import Request, Sweep
from parlour.warehouse._connection import literal

Pair = tuple[Request, Request]


def play_pairs(contest: Contest, a: Written, b: Written, setting: Setting) -> list[Pair]:
    pairs = contest.pairs(a, b)
    contest.seat_alone(a, b)
    outcome = run_here(Sweep(f"compare {contest.game}", kept_in_full(pairs)), setting)
    if outcome.error:
        raise WorkFailed(outcome.error)
    return pairs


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
    """A row for each pair: what was played, and what the `compare` macro makes of it."""
    rows = [
        _pair_sql(position, figure, a.configuration, b.configuration)
        for position, (a, b) in enumerate(pairs)
    ]
    return f"SELECT * EXCLUDE position FROM ({' UNION ALL '.join(rows)}) ORDER BY position"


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


def _pair_sql(position: int, figure: Figure, a: Configuration, b: Configuration) -> str:
    rules = [f"{_constant(value)} AS {key}" for key, value in _rules_of(a).items()]
    ids = f"{literal(a.config_id)}, {literal(b.config_id)}"
    return f"""
        SELECT {position} AS position, {literal(a.label)} AS a, {literal(b.label)} AS b,
            {", ".join(rules)}, *,
            {literal(a.config_id)} AS config_a, {literal(b.config_id)} AS config_b
        FROM compare({ids}, metric := {literal(figure.name)})
    """


def _rules_of(configuration: Configuration) -> dict[str, Any]:
    return {**configuration.options, "seed": configuration.seed}


def _constant(value: object) -> str:
    return literal(value) if isinstance(value, str) else "NULL" if value is None else str(value)
