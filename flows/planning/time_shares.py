"""Shares a run's time between unlimited solves or trainings and the games that wait for them."""

import math
from functools import partial

from parlour.base import BadInput
from parlour.flows.planning.plan import Plan
from parlour.results import read_results, seconds_a_unit
from parlour.tasks.solving.contract import SolveBudget

_LEAST_SHARE, _MOST_SHARE = 0.1, 0.5
_MARGIN, _SECONDS_TO_COMPILE = 3, 60


def stops_for_awaited(plan: Plan) -> dict[str, float]:
    """Gives, by `config_id`, the `stop_after` of each unlimited job that other work waits for."""
    awaited, stop_after = plan.context.awaited, plan.sweep.stop_after
    if not (awaited and stop_after):
        return {}
    needed = _MARGIN * _seconds_of_waiting_games(plan) + _SECONDS_TO_COMPILE
    share = min(_MOST_SHARE, max(_LEAST_SHARE, needed / stop_after))
    return dict.fromkeys(awaited, (1 - share) * stop_after)


def refuse_endless_wait(plan: Plan) -> None:
    """Raises `BadInput` if some games would wait for work that nothing ever stops."""
    for request in () if plan.sweep.stop_after else plan.context.awaited.values():
        budget = request.budget
        if not (isinstance(budget, SolveBudget) and (budget.target or budget.gain_target)):
            raise BadInput(
                f"{request.name} is unlimited, so the games that wait for it would never be "
                "played. Give it a budget, or give the sweep a stop_after."
            )


def _seconds_of_waiting_games(plan: Plan) -> float:
    """Estimates them for one core. Infinite if that is not known, or other work is unlimited."""
    if any(r.budget.is_endless and r.key not in plan.context.awaited for r in plan.sweep.requests):
        return math.inf
    waiting = {
        goal: [each.configuration for each in goal.requests if each.configuration.may_wait]
        for goal in plan.sweep.goals
    }
    read = partial(seconds_a_unit, planned=[each for own in waiting.values() for each in own])
    rates = read_results(plan.workspace, read)
    seconds = sum(
        max(rates.get(each.config_id, math.inf) for each in tables)
        * sum(each.games or math.inf for each in goal.upcoming)
        for goal, tables in waiting.items()
        if tables and goal.upcoming
    )
    return seconds or math.inf  # A counter's games have no rate until it is trained.
