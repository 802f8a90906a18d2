"""Reads the policies and weights that a configuration's seats play."""

from collections.abc import Callable
from functools import partial
from typing import Any

from parlour.results.policies.solutions import read_policy_tables
from parlour.results.policies.trainings import read_weights
from parlour.tasks import Configuration, keep
from parlour.warehouse import Workspace


def seated_readers(
    configuration: Configuration, workspace: Workspace
) -> dict[str, Callable[[], Any]]:
    """By the key that each is kept under, on a worker."""
    readers: dict[str, Callable[[], Any]] = {
        seat.weights_key: partial(read_weights, configuration.game, seat.weights, workspace)
        for seat in configuration.seats
        if seat.weights
    }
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
