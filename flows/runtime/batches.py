"""Shares a run's configurations out among Prefect tasks."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from parlour.base import plain
from parlour.flows.runtime.planning import Planned

Item = TypeVar("Item")

MOST_TASKS = 128
"""Configurations take turns, so their tasks all run at once, and each task is a thread."""


class Batch:
    """The jobs of one task. It is no dataclass, as Prefect would search that for futures."""

    def __init__(self, kind: str, name: str, planned: Sequence[Planned]) -> None:
        self.kind, self.name, self.planned = kind, plain(name)[:200], planned

    def needs(self, earlier: Mapping["Batch", Item]) -> list[Item]:
        """Of the earlier batches' tasks, those with a solve that this one waits for."""
        jobs = {job for each in self.planned for job in each.needs}
        return [
            task
            for batch, task in (earlier.items() if jobs else ())
            if any(each.job in jobs for each in batch.planned)
        ]


def batches_of(planned: Sequence[Planned]) -> list[Batch]:
    """A batch for each configuration with work to do, or in a large sweep for several.

    Those that wait for solves come after all others.
    """
    by_game: dict[tuple[str, str, bool], list[Planned]] = defaultdict(list)
    for each in planned:
        if not each.job.finished:
            wanted = each.request.configuration
            by_game[wanted.kind, wanted.game, bool(each.needs)].append(each)
    to_do = sum(map(len, by_game.values()))
    # Each game's last batch may be short, so room is left for those.
    size = 1 if to_do <= MOST_TASKS else math.ceil(to_do / max(1, MOST_TASKS - len(by_game)))
    batches = in_turn(
        [_batch(own[start : start + size]) for start in range(0, len(own), size)]
        for own in by_game.values()
    )
    return sorted(batches, key=lambda batch: bool(batch.planned[0].needs))


def in_turn(groups: Iterable[Sequence[Item]]) -> list[Item]:
    """Interleaves the games' lists, so that on a first run workers compile different games."""
    return [item for turn in itertools.zip_longest(*groups) for item in turn if item]


def _batch(planned: Sequence[Planned]) -> Batch:
    first = planned[0].request.configuration
    others = f" and {len(planned) - 1} more" if planned[1:] else ""
    return Batch(first.kind, f"{first.game} {first.label}{others}", planned)
