"""Seats a table in this process, after any solves and trainings that it needs."""

from parlour.advice.waiting_for_solves import best_solutions
from parlour.advice.waiting_for_weights import chosen_versions
from parlour.results.policies import keep_seated
from parlour.tasks import Configuration
from parlour.tasks.learning import WeightsToPlay
from parlour.tasks.simulation import rounds_to_solve
from parlour.tasks.solving import PoliciesToPlay
from parlour.warehouse import Workspace


def with_policies_kept(configuration: Configuration, workspace: Workspace) -> Configuration:
    """The configuration with its policies and weights seated, and kept in this process."""
    if configuration.takes_policies:
        rounds = rounds_to_solve(configuration)
        best = best_solutions(PoliciesToPlay(configuration.game, rounds), workspace)
        configuration = configuration.with_policies([best[rules].version for rules in rounds])
    if configuration.takes_weights:
        weights = WeightsToPlay.of([configuration])
        configuration = configuration.with_weights(chosen_versions(weights, workspace))
    keep_seated(configuration, workspace)
    return configuration
