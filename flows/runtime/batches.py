"""Shares a run's configurations out among Prefect tasks."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from parlour.base import plain
from parlour.flows.runtime.planning import Planned
from parlour.tasks import Job

Item = TypeVar("Item")

MOST_TASKS = 128
"""Configurations take turns, so their tasks all run at once, and each task is a thread."""


class Batch:
    """The jobs of one task. It is no dataclass, as Prefect would search that for futures."""

    def __init__(self, kind: str, name: str, jobs: Sequence[Job]) -> None:
        self.kind, self.name, self.jobs = kind, plain(name)[:200], jobs


def batches_of(planned: Sequence[Planned]) -> list[Batch]:
    """A batch for each configuration with work to do, or in a large sweep for several."""
    by_game: dict[tuple[str, str], list[Planned]] = defaultdict(list)
    for each in planned:
        if not each.job.finished:
            by_game[each.request.configuration.kind, each.request.configuration.game].append(each)
    to_do = sum(map(len, by_game.values()))
    # Each game's last batch may be short, so room is left for those.
    size = 1 if to_do <= MOST_TASKS else math.ceil(to_do / max(1, MOST_TASKS - len(by_game)))
    return in_turn(
        [_batch(own[start : start + size]) for start in range(0, len(own), size)]
        for own in by_game.values()
    )


def in_turn(groups: Iterable[Sequence[Item]]) -> list[Item]:
    """Interleaves the games' lists, so that on a first run workers compile different games."""
    return [item for turn in itertools.zip_longest(*groups) for item in turn if item]


def _batch(planned: Sequence[Planned]) -> Batch:
    first = planned[0].request.configuration
    others = f" and {len(planned) - 1} more" if planned[1:] else ""
    return Batch(first.kind, f"{first.game} {first.label}{others}", [each.job for each in planned])
