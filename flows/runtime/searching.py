"""Checks a search, and sees its flow through for a command or a function of `parlour`."""

from collections.abc import Callable, Mapping
from typing import Any

from parlour.base import WorkFailed
from parlour.flows.runtime.flow_calls import call_flow
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.tuning import Tuned
from parlour.tasks.tuning import Search


def run_search(
    load_flow: Callable[[], Callable[..., object]],
    game: str,
    strategy: str,
    keys: Mapping[str, Any],
    options: RunOptions,
) -> tuple[Search, Tuned]:
    """`load_flow` gives `tune_strategy`, which is slow to import, and so waits for the checks."""
    search = Search(game, strategy, keys)
    outcome, tuned = call_flow(
        lambda: load_flow()(game, strategy, dict(keys), **options.flow_parameters), options
    )
    if outcome.error:
        raise WorkFailed(outcome.error)
    return search, tuned
