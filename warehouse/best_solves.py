"""Decides which stored solves are current, and which of those is the best under each set of rules.

The snapshot's `is_current` and `is_best` go by this, and so does whatever plays a policy.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

_NO_RULES = ("algorithm", "solver_revision", "stops_at")


@dataclass(frozen=True)
class SolveRevisions:
    """Those of today's code."""

    games: Mapping[str, int]
    solvers: Mapping[str, Sequence[int]]


def rules_key(game: str, params: Mapping[str, Any]) -> str:
    """Equal for two solves just when they are of the same game under the same rules."""
    rules = {key: v for key, v in params.items() if key not in _NO_RULES}
    return json.dumps([game, rules], sort_keys=True)


def current_solves(
    configs: Iterable[Mapping[str, Any]], today: SolveRevisions
) -> dict[str, set[str]]:
    """The ids of the current solves among some rows of `configs`, by their `rules_key`."""
    found = defaultdict(set)
    for row in (row for row in configs if row["kind"] == "solve"):
        params = json.loads(row["params"])
        revisions = today.solvers.get(params.get("algorithm"), ())
        is_solver_current = params.get("solver_revision", 1) in revisions
        if is_solver_current and row["code_revision"] == today.games.get(row["game"]):
            found[rules_key(row["game"], params)].add(row["config_id"])
    return found


def best_first(config_ids: Iterable[str], nash_convs: Mapping[str, float]) -> list[str]:
    """Those that have a solution, the nearest to an equilibrium first."""
    solved = (each for each in config_ids if each in nash_convs)
    return sorted(solved, key=lambda each: (nash_convs[each], each))
