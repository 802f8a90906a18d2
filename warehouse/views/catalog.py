"""Gathers all views of a warehouse, for the games that it is told of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from parlour.warehouse import SolveRevisions
from parlour.warehouse.views.comparisons import compare_macro
from parlour.warehouse.views.core import CORE_VIEWS
from parlour.warehouse.views.descriptions import SimulatedGame, SolvedGame, View
from parlour.warehouse.views.exploits import exploits_view
from parlour.warehouse.views.playtests import playtest_views
from parlour.warehouse.views.simulations import games_view, summary_view
from parlour.warehouse.views.solves import solve_views
from parlour.warehouse.views.tournaments import TOURNAMENT_VIEWS
from parlour.warehouse.views.trainings import training_views


@dataclass(frozen=True, kw_only=True)
class Catalog:
    simulated: Sequence[SimulatedGame]
    solved: Sequence[SolvedGame]
    solver_revisions: Mapping[str, Sequence[int]]
    """The revisions of today's solver, by algorithm."""
    sound_solver_revisions: Mapping[str, Sequence[int]]
    """Earlier ones whose solves may still be played."""

    @property
    def solve_revisions(self) -> SolveRevisions:
        games = {game.name: game.revision for game in self.solved}
        return SolveRevisions(games, self.solver_revisions, self.sound_solver_revisions)

    @property
    def views(self) -> list[View]:
        """All views, each after those that it reads."""
        return [
            *CORE_VIEWS,
            *(view for game in self.simulated for view in (summary_view(game), games_view(game))),
            *solve_views(self.solved, self.solver_revisions),
            *TOURNAMENT_VIEWS,
            *training_views(self.simulated),
            exploits_view(self.simulated),
            *playtest_views(self.simulated),
            compare_macro(self.simulated),
        ]
