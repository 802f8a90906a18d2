"""Decides which stored solves may be played, and which of those is best under each set of rules.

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
    sound_solvers: Mapping[str, Sequence[int]]
    """Earlier revisions, whose solves are current for as long as they are the best."""


def rules_key(game: str, params: Mapping[str, Any]) -> str:
    """Equal for two solves just when they are of the same game under the same rules."""
    rules = {key: v for key, v in params.items() if key not in _NO_RULES}
    return json.dumps([game, rules], sort_keys=True)


def playable_solves(
    configs: Iterable[Mapping[str, Any]], today: SolveRevisions
) -> dict[str, dict[str, bool]]:
    """Picks the solves that may be played from some rows of `configs`.

    They are by `rules_key` and then by id, each with whether today's solver made it.
    """
    found: dict[str, dict[str, bool]] = defaultdict(dict)
    for row in (row for row in configs if row["kind"] == "solve"):
        params = json.loads(row["params"])
        algorithm, revision = params.get("algorithm"), params.get("solver_revision", 1)
        is_todays = revision in today.solvers.get(algorithm, ())
        is_sound = is_todays or revision in today.sound_solvers.get(algorithm, ())
        if is_sound and row["code_revision"] == today.games.get(row["game"]):
            found[rules_key(row["game"], params)][row["config_id"]] = is_todays
    return found


def best_first(config_ids: Iterable[str], nash_convs: Mapping[str, float]) -> list[str]:
    """Those that have a solution, the nearest to an equilibrium first."""
    solved = (each for each in config_ids if each in nash_convs)
    return sorted(solved, key=lambda each: (nash_convs[each], each))
