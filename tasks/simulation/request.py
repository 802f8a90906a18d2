"""A request for a configuration's games."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

from parlour.base import BadInput, grid_blocks, total, without
from parlour.games.contract import simulation_of
from parlour.tasks import Request, Stored, StoredGames
from parlour.tasks.simulation.budget import GamesBudget
from parlour.tasks.simulation.conduct import Conduct
from parlour.tasks.simulation.job import ENDLESS, MissingGames, SimulationJob


class GamesRequest(Request[GamesBudget]):
    task = "simulate"

    @classmethod
    def jobs(cls, requests: Sequence[Self], stored: Stored) -> Iterator[SimulationJob]:
        histograms = stored.histograms([each.key for each in requests if each.budget.precision])
        found = stored.games([each.configuration for each in requests])
        conducts = defaultdict[str, Conduct](Conduct)
        for request, games in zip(requests, found, strict=True):
            configuration, missing = request.configuration, request._missing(games, histograms)
            read_data = stored.data_reader(configuration)
            conduct = conducts[f"{configuration.game} {configuration.options}"]
            yield SimulationJob(configuration, request.budget, missing, read_data, conduct)

    def check_beside(self, earlier: Self) -> None:
        if self.budget.precision != earlier.budget.precision:
            raise BadInput("an earlier block has the same configuration with another precision.")

    def _missing(
        self, games: StoredGames, histograms: Mapping[tuple[str, str], dict[int, int]]
    ) -> MissingGames:
        simulation, budget = simulation_of(self.configuration.game), self.budget
        lacks_exact = simulation.has_exact and not games.has_exact
        missing = _missing_of(budget, tuple(games.counted), tuple(games.kept), lacks_exact)
        histogram = histograms and histograms.get((self.key, simulation.main_figure.metric))
        return replace(missing, histogram=histogram) if histogram else missing


@lru_cache(maxsize=256)  # Most of a sweep's configurations lack the same games.
def _missing_of(
    budget: GamesBudget, counted: Sequence[range], kept: Sequence[range], lacks_exact: bool
) -> MissingGames:
    to_keep = without(counted, [range(budget.keep_games, ENDLESS)])
    return MissingGames(
        uncounted=tuple(grid_blocks(without([range(budget.games or ENDLESS)], counted))),
        unkept=tuple(grid_blocks(without(to_keep, kept))),
        exact=lacks_exact,
        stored=total(counted),
        reached=counted[-1].stop if counted else 0,
    )
