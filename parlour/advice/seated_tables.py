"""Seats a table in this process, after any solves and trainings that it needs."""

from parlour.advice.solved_policies import best_solutions
from parlour.advice.trained_weights import chosen_versions
from parlour.base import WorkFailed
from parlour.flows import execution
from parlour.flows.planning import Plan, StoredInWorkspace
from parlour.results.policies import keep_seated
from parlour.tasks import Configuration, with_pinned_versions
from parlour.tasks.learning import WeightsToPlay
from parlour.tasks.simulation import named_solves, policies_to_solve, with_stored_policies
from parlour.tasks.solving import Solve
from parlour.tasks.sweeps import Sweep
from parlour.warehouse import Workspace


def with_policies_kept(configuration: Configuration, workspace: Workspace) -> Configuration:
    """The configuration with its policies and weights seated, and kept in this process."""
    configuration = with_pinned_versions(configuration, StoredInWorkspace(workspace))
    if configuration.takes_policies:
        plan = Plan(
            Sweep("solve", list(map(Solve, named_solves(configuration))), kinds=["solve"]),
            workspace,
        )
        if plan.first and (
            error := execution.run_first(plan, "Making the solves that the seats name")
        ):
            raise WorkFailed(error)
        if policies := policies_to_solve([configuration]):
            best_solutions(policies, workspace)
        configuration = with_stored_policies(configuration, StoredInWorkspace(workspace))
    if configuration.takes_weights:
        weights = WeightsToPlay.of([configuration])
        configuration = configuration.with_weights(chosen_versions(weights, workspace))
    keep_seated(configuration, workspace)
    return configuration
