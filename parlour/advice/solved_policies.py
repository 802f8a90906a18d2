"""Finds the policies that somebody is waiting for, and solves in threads those that are weak."""

from parlour.base import WorkFailed
from parlour.flows import execution
from parlour.flows.planning import Plan, StoredInWorkspace
from parlour.games.contract import Rules, SolvedPolicy
from parlour.results.policies import solved_policy
from parlour.tasks import Solution
from parlour.tasks.solving import PoliciesToPlay
from parlour.tasks.sweeps import Sweep
from parlour.warehouse import Workspace


def best_solutions(policies: PoliciesToPlay, workspace: Workspace) -> dict[Rules, Solution]:
    """One for each round. A weak one that cannot be improved is used, with a warning."""
    plan = Plan(Sweep(f"solve {policies.game}", [policies], kinds=["solve"]), workspace)
    is_any_lacking = len(policies.best(plan.stored)) < len(policies.rounds)
    error = None
    if plan.first and (is_any_lacking or workspace.is_writable):
        why = "have not been solved yet" if is_any_lacking else "have only a weak solve so far"
        error = execution.run_first(plan, f"These rules {why}. Solving them")
        warnings = [error] if error else []  # The run has given any others.
    else:
        warnings = policies.warnings(plan.stored)
    best = policies.best(plan.stored)
    if len(best) < len(policies.rounds):
        raise WorkFailed(error or "the solve was removed as it was being read. Try again.")
    for warning in warnings:
        workspace.warn(warning)
    return best


def solution_for_play(game: str, rules: Rules, workspace: Workspace) -> Solution:
    """Gives the best solution in any form, after solving the rules if need be."""
    return best_solutions(PoliciesToPlay(game, [rules], any_form=True), workspace)[rules]


def policy_for_advice(
    game: str, rules: Rules, workspace: Workspace, *, may_wait: bool, may_begin: bool
) -> SolvedPolicy | None:
    """Unless it `may_begin` a solve, there is none for rules that have no solution stored."""
    policies, stored = PoliciesToPlay(game, [rules]), StoredInWorkspace(workspace)
    if not may_begin and not policies.best(stored):
        return None
    if may_wait:
        return solved_policy(workspace, best_solutions(policies, workspace)[rules])
    for warning in policies.warnings(stored):
        workspace.warn(warning)
    return solved_policy(workspace, policies.best(stored)[rules])
