"""The solves that seats name by their keys, as in `solved(algorithm=cfr, iterations=100)`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from parlour.base import spelled
from parlour.games.contract import Rules
from parlour.tasks.solving.block import BUDGET_KEYS, SolveBlock
from parlour.tasks.solving.request import SolveRequest


def named_solve(game: str, rules: Rules, keys: Mapping[str, Any]) -> SolveRequest:
    """Its budget is part of its identity, so that no other request takes it further."""
    [goal] = SolveBlock(game, {**rules.model_dump(), **keys}, Path()).goals()
    [request] = goal.requests
    usual, budget = request.configuration, {key: keys[key] for key in BUDGET_KEYS if key in keys}
    label = " ".join([usual.label, *(f"{key}={spelled(value)}" for key, value in budget.items())])
    pinned = replace(usual, options={**usual.options, "stops_at": budget}, label=label)
    return SolveRequest(pinned, request.budget, is_prerequisite=True)
