"""Deploys `run_sweep` on a cron, and serves it. This is the child process of `parlour schedule`."""

import time
from typing import Any

from prefect import get_client, serve
from prefect.deployments.runner import RunnerDeployment
from prefect.schedules import Cron
from prefect.states import Scheduled
from prefect.types.entrypoint import EntrypointType

from parlour.base import end_with_parent
from parlour.flows.scheduling import TIME_TO_STORE, ScheduleOrders, Timetable
from parlour.flows.sweep import run_sweep

_TIME_TO_REGISTER = 15


def serve_schedule(orders: ScheduleOrders) -> None:
    times = Timetable(orders.cron, orders.timezone).prefect_cron
    cron = Cron(times, timezone=orders.timezone, active=not orders.pause.of_schedule)
    deployment = RunnerDeployment.from_flow(
        run_sweep,
        name=orders.key,
        description=f"Runs {orders.parameters['sweep']} into {orders.workspace}.",
        parameters=orders.parameters,
        schedules=[cron],
        paused=orders.pause.of_deployment,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    deployment_id: Any = deployment.apply()
    # A time that passed while nothing served it, or is about to, is not one that Prefect knows of.
    if not orders.pause and orders.unserved.timestamp() < time.time() + _TIME_TO_REGISTER:
        unserved: Any = orders.unserved
        with get_client(sync_client=True) as client:
            client.create_flow_run_from_deployment(
                deployment_id, state=Scheduled(scheduled_time=unserved)
            )
    pace: dict[str, Any] = dict.fromkeys(("query_seconds", "prefetch_seconds"), orders.ask_every)
    # Left as it is on stopping, a deployment that is found paused was paused by its user.
    serve(deployment, pause_on_shutdown=False, limit=1, print_starting_message=False, **pace)


if __name__ == "__main__":
    end_with_parent(TIME_TO_STORE)
    given = ScheduleOrders.in_environment()
    assert given
    serve_schedule(given)
