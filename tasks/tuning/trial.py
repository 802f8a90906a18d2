"""A trial's games. Only a count by one metric is kept, so that the summaries stay uncluttered."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pyarrow as pa

from parlour.base import digest, grid_blocks, total, union, without
from parlour.games.contract import Figure
from parlour.tasks import Printed, Records, Request, Stored, Work, estimate
from parlour.tasks.simulation import GamesBudget, MissingGames, Played, SimulationJob

_KIND = "trial_games"


class TrialJob(SimulationJob):
    def __init__(self, request: TrialRequest, row: Mapping[str, Any], stored: Stored) -> None:
        """`row` is what an earlier job stored of the same games, and is empty if none did."""
        self._key, configuration = request.key, request.configuration
        self._played = list(map(range, row.get("starts", ()), row.get("stops", ())))
        missing = MissingGames(
            uncounted=list(grid_blocks(without([range(request.budget.games or 0)], self._played))),
            stored=total(self._played),
            histogram=dict(zip(row.get("outcomes", ()), row.get("counts", ()), strict=True)),
        )
        super().__init__(configuration, request.budget, missing, stored.data_reader(configuration))
        self.figure = request.figure

    def accept(self, work: Work, result: Played) -> Sequence[Printed]:
        outputs = super().accept(work, result)
        self.count(result)
        played = without(work.arguments[0].blocks, union(result.unplayed))
        self._played = union([*self._played, *played])
        return [each for each in outputs if isinstance(each, Printed)]

    def unstored(self) -> Sequence[Records]:
        row = {
            "trial_key": self._key,
            "games": self.amount,
            "starts": [span.start for span in self._played],
            "stops": [span.stop for span in self._played],
            "outcomes": list(self.histogram),
            "counts": list(self.histogram.values()),
        }
        return [Records(_KIND, pa.Table.from_pylist([row]))] if self.games_played else []

    @property
    def value(self) -> float:
        return estimate(self.figure, self.histogram).value


@dataclass(frozen=True)
class TrialRequest(Request[GamesBudget]):
    figure: Figure
    number: int = field(compare=False)

    task = "trial"
    is_recorded = False

    @classmethod
    def jobs(cls, requests: Sequence[Self], stored: Stored) -> Iterator[TrialJob]:
        rows = stored.rows(_KIND, "trial_key", [request.key for request in requests])
        fullest = {row["trial_key"]: row for row in sorted(rows, key=lambda row: row["games"])}
        return (TrialJob(request, fullest.get(request.key, {}), stored) for request in requests)

    @property
    def key(self) -> str:
        return digest(self.task, self.configuration.config_id, self.figure.name, self.budget.games)

    @property
    def label(self) -> str:
        return f"trial {self.number}: {self.configuration.label}"
