"""Runs, in threads, the solves and trainings that somebody is waiting for."""

from parlour.base import tell
from parlour.flows.planning import Plan


def run_first(plan: Plan, why: str) -> str | None:
    """Gives any error."""
    from parlour.flows.execution import run_options, run_plan_in_threads

    tell(f"{why} into {plan.workspace.root} ...")
    return run_plan_in_threads(plan, run_options(plan.workspace.root)).error
