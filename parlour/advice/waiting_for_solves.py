"""Finds the policies that somebody is waiting for, and solves in threads those that are weak."""

from parlour.base import WorkFailed, tell
from parlour.flows.planning import Plan, StoredInWorkspace
from parlour.games.contract import Rules, SolvedPolicy
from parlour.results.policies import Policy, keep_policy_tables, solved_policy
from parlour.tasks import Configuration, Solution
from parlour.tasks.simulation import rounds_to_solve
from parlour.tasks.solving import PoliciesToPlay
from parlour.tasks.sweeps import Sweep
from parlour.warehouse import Workspace


def best_solutions(policies: PoliciesToPlay, workspace: Workspace) -> dict[Rules, Solution]:
    """One for each round. A weak one that cannot be improved is used, with a warning."""
    plan = Plan(Sweep(f"solve {policies.game}", [policies], kinds=["solve"]), workspace)
    is_any_lacking = len(policies.best(plan.stored)) < len(policies.rounds)
    warn, error = workspace.warn, None
    if plan.first and (is_any_lacking or workspace.is_writable):
        from parlour.flows.execution import run_options, run_plan_in_threads

        why = "have not been solved yet" if is_any_lacking else "have only a weak solve so far"
        tell(f"These rules {why}. Solving them into {workspace.root} ...")
        options = run_options(workspace.root)
        warn = options.watcher.warn  # It does not repeat what the run has said.
        error = run_plan_in_threads(plan, options).error
    best = policies.best(plan.stored)
    if len(best) < len(policies.rounds):
        raise WorkFailed(error or "the solve was removed as it was being read. Try again.")
    for warning in filter(None, [error, *policies.warnings(plan.stored)]):
        warn(warning)
    return best


def with_policies_kept(configuration: Configuration, workspace: Workspace) -> Configuration:
    """The configuration with its policies seated, and their tables kept in this process."""
    rounds = rounds_to_solve(configuration)
    best = best_solutions(PoliciesToPlay(configuration.game, rounds), workspace)
    seated = configuration.with_policies([best[rules].version for rules in rounds])
    keep_policy_tables(seated, workspace)
    return seated


def policy_for_play(game: str, rules: Rules, workspace: Workspace) -> Policy:
    policies = PoliciesToPlay(game, [rules], any_form=True)
    return Policy(workspace, best_solutions(policies, workspace)[rules])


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
