"""The scheduled flow, and the child process that serves it.

Runs are kept apart by a file lock and not by a concurrency limit on the server, because the system
frees a lock when its holder is killed.
"""

import json
import os
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from prefect import flow, get_client, serve
from prefect.client.schemas.objects import State
from prefect.deployments.runner import RunnerDeployment
from prefect.runtime import flow_run
from prefect.schedules import Cron
from prefect.states import Cancelled, Completed, Failed, Scheduled
from prefect.types.entrypoint import EntrypointType

from parlour.base import BadInput, WorkFailed, end_with_parent
from parlour.flows.runtime import Timetable, recorded, refuse_too_large
from parlour.tasks.sweeps import read_sweep
from parlour.warehouse import Workspace, schedule_notices

ORDERS = "PARLOUR_SCHEDULE"
"""The variable that tells the flow what to run. Parameters would let the server choose the file."""
GRACE = 8.0
_TIME_TO_REGISTER = 15


@flow(name="scheduled sweep", flow_run_name=lambda: _run_name(), persist_result=False)
def scheduled_sweep() -> State[Any]:
    orders = json.loads(os.environ[ORDERS])
    os.chdir(orders["folder"])  # So that relative paths mean at night what they meant by day.
    workspace = Workspace(Path(orders["workspace"]), _tell)
    started = schedule_notices.file_of(workspace, orders["key"], "started")
    with FileLock(schedule_notices.file_of(workspace, orders["key"], "running")):
        if started.exists() and started.stat().st_mtime > flow_run.scheduled_start_time.timestamp():
            return Cancelled(message="Missed, and made up for by a run that has started since.")
        # Prefect starts a run a few seconds early, and file times lag the clock a little.
        time.sleep(max(0.0, flow_run.scheduled_start_time.timestamp() + 0.1 - time.time()))
        started.touch()
        try:
            options = _options(orders, workspace)
        except (BadInput, WorkFailed) as error:
            _tell(f"Error: {error} The schedule goes on.")
            _parlour("report", "--workspace", orders["workspace"])
            return Failed(message=str(error))
        status = _parlour("run", orders["file"], "--workspace", orders["workspace"], *options)
    return Failed(message=f"Exit status {status}: see `parlour status`.") if status else Completed()


def _options(orders: dict[str, Any], workspace: Workspace) -> list[str]:
    try:
        sweep = read_sweep(Path(orders["file"]))
        refuse_too_large(sweep.requests, orders["workers"], orders["scheduler"])
    except (BadInput, WorkFailed):
        with recorded(workspace, orders["name"]):  # So that `parlour status` has it in the morning.
            raise
    seconds = orders["stop_after"] or sweep.stop_after
    if sweep.is_endless and not seconds:
        seconds = Timetable(orders["cron"], orders["timezone"]).time_to_play(datetime.now(UTC))
    given = {key: orders[key] for key in ("workers", "scheduler")}
    given["stop-after"] = seconds and f"{seconds:.3f}s"
    return [f"--{flag}={value}" for flag, value in given.items() if value]


def _parlour(*arguments: str) -> int:
    """A process of its own reads the sweep and its plug-ins afresh, and its crash ends no more."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT__")}
    command = [sys.executable, "-P", "-m", "parlour", *arguments]
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            return process.wait()
        finally:
            process.terminate()


def _run_name() -> str:
    name = json.loads(os.environ[ORDERS])["name"]
    return f"{name} {flow_run.scheduled_start_time:%Y-%m-%d %H:%M %Z}"


def _tell(text: str) -> None:
    print(
        "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text), file=sys.stderr, flush=True
    )


def serve_deployment() -> None:
    orders = json.loads(os.environ[ORDERS])
    deployment = RunnerDeployment.from_flow(
        scheduled_sweep,
        name=orders["key"],
        description=f"Runs {orders['file']} into {orders['workspace']}.",
        schedules=[Cron(orders["cron"], timezone=orders["timezone"])],
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    deployment_id: Any = deployment.apply()
    # A time that passed while nothing served it, or is about to, is not one that Prefect knows of.
    unserved: Any = datetime.fromisoformat(orders["unserved"])
    if unserved.timestamp() < time.time() + _TIME_TO_REGISTER:
        with get_client(sync_client=True) as client:
            client.create_flow_run_from_deployment(
                deployment_id, state=Scheduled(scheduled_time=unserved)
            )
    serve(deployment, limit=1, print_starting_message=False, query_seconds=5, prefetch_seconds=5)


if __name__ == "__main__":
    end_with_parent(GRACE)
    # Under its own name, which is how the flow's processes will find it.
    from parlour.flows import schedule

    schedule.serve_deployment()
