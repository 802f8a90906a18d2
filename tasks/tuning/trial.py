"""A trial's games, of which only the figure is kept, so that the summaries stay uncluttered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from parlour.base import grid_blocks
from parlour.games.contract import Figure
from parlour.tasks import Records, Request, Stored, Work, estimate
from parlour.tasks.simulation import GamesBudget, MissingGames, Played, SimulationJob


class TrialJob(SimulationJob):
    def accept(self, work: Work, result: Played) -> Sequence[Records]:
        super().accept(work, result)
        self.count(result)
        return ()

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
        for request in requests:
            configuration, budget = request.configuration, request.budget
            missing = MissingGames(uncounted=list(grid_blocks([range(budget.games or 0)])))
            job = TrialJob(configuration, budget, missing, stored.data_reader(configuration))
            job.figure = request.figure
            yield job

    @property
    def key(self) -> str:
        return f"trial {self.configuration.config_id} {self.figure.name} {self.budget.games}"

    @property
    def label(self) -> str:
        return f"trial {self.number}: {self.configuration.label}"
