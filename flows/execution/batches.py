"""Shares jobs out among Prefect tasks."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from parlour.base import plain
from parlour.flows.planning import Planned

Item = TypeVar("Item")

_MOST_TASKS = 128
"""Jobs take turns, so their tasks all run at once, and each task is a thread."""


class Batch:
    """The jobs of one task. It is no dataclass, as Prefect would search that for futures."""

    def __init__(self, planned: Sequence[Planned]) -> None:
        first, others = planned[0].request, f" and {len(planned) - 1} more" if planned[1:] else ""
        self.task, self.name, self.planned = first.task, plain(first.name + others)[:200], planned
        self.is_started = False


def batches_of(planned: Sequence[Planned], running: int) -> list[Batch]:
    """A batch for each job, or for several if there is too little room beside those `running`."""
    by_game: dict[tuple[str, str], list[Planned]] = defaultdict(list)
    for each in planned:
        by_game[each.request.task, each.request.configuration.game].append(each)
    room = _MOST_TASKS - running
    # Each game's last batch may be short, so room is left for those.
    size = 1 if len(planned) <= room else math.ceil(len(planned) / max(1, room - len(by_game)))
    return in_turn(
        [Batch(own[start : start + size]) for start in range(0, len(own), size)]
        for own in by_game.values()
    )


def in_turn(groups: Iterable[Sequence[Item]]) -> list[Item]:
    """Interleaves the games' lists, so that on a first run workers compile different games."""
    return [item for turn in itertools.zip_longest(*groups) for item in turn if item]
