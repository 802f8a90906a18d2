"""Has a new cluster compile a sweep's kernels while the Prefect server is still starting."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from parlour.flows.execution import in_turn
from parlour.flows.execution.pools import ChildCluster, connected
from parlour.flows.planning import Planned
from parlour.tasks import Configuration
from parlour.tasks.simulation import compile_kernels


def warm_up(cluster: ChildCluster, planned: Sequence[Planned]) -> None:
    """Sends each built-in strategy to be compiled, and does not wait. No game is played."""
    by_game: dict[str, dict[object, Configuration]] = defaultdict(dict)
    for each in planned:
        wanted = each.request.configuration
        if wanted.kind == "simulate" and not wanted.plugins and not wanted.seated_keys:
            strategies = frozenset(seat.strategy for seat in wanted.seats)
            by_game[wanted.game].setdefault(strategies, wanted)
    configurations = in_turn(list(own.values()) for own in by_game.values())
    # The run will meet any trouble itself, and say so.
    with suppress(Exception), connected(cluster.scheduler()) as client:
        from distributed import fire_and_forget

        fire_and_forget(client.map(compile_kernels, configurations, pure=False))
        client.scheduler_info()  # So that the scheduler has them before this client goes.
