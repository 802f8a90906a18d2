"""Reads the policies, weights and counter that a configuration's seats play."""

from collections.abc import Callable
from functools import partial
from typing import Any

from parlour.results.policies.solutions import read_policy_tables
from parlour.results.policies.trainings import read_weights
from parlour.tasks import Configuration, keep
from parlour.warehouse import CHECKPOINTS, Workspace
from parlour.warehouse.files import latest_bundles, read_bundle


def seated_readers(
    configuration: Configuration, workspace: Workspace
) -> dict[str, Callable[[], Any]]:
    """By the key that each is kept under, on a worker."""
    readers: dict[str, Callable[[], Any]] = {
        seat.weights_key: partial(read_weights, configuration.game, seat.weights, workspace)
        for seat in configuration.seats
        if seat.weights
    }
    if key := configuration.counter_key:
        readers[key] = partial(_read_counter, configuration, workspace)
    return readers | {
        seat.policy_tables_key: partial(
            read_policy_tables, configuration.game, seat.policies, workspace
        )
        for seat in configuration.seats
        if seat.policies
    }


def keep_seated(configuration: Configuration, workspace: Workspace) -> None:
    """Has this process keep them, as a worker would."""
    for key, read in seated_readers(configuration, workspace).items():
        keep(key, read())


def _read_counter(configuration: Configuration, workspace: Workspace) -> list[Any]:
    from parlour.tasks.exploits import counter_in

    key = configuration.config_id
    with workspace.locked():
        latest = latest_bundles(workspace, CHECKPOINTS, [key]).get(key)
        tables = read_bundle(workspace, CHECKPOINTS, latest, CHECKPOINTS.tables) if latest else None
    return counter_in(configuration, tables)
