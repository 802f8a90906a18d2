"""The Prefect flow of a sweep or a search."""

import time
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any

from prefect import flow, get_client, task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId
from prefect.client.schemas.objects import State
from prefect.events.worker import EventsWorker
from prefect.futures import wait
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed
from prefect.task_runners import ThreadPoolTaskRunner
from slugify import slugify

from parlour.base import Sheet, WorkFailed
from parlour.flows.runtime.flow_thread import MOST_TASKS, Step
from parlour.flows.runtime.outcome import Outcome

_MOST_ARTIFACT_ROWS = 1000


def run_flow(kind: str, name: str, steps: Iterable[Step], outcome: Future[Outcome]) -> None:
    """Runs each step as a task, and ends as the run does, with its tables as artifacts."""

    @flow(
        name=kind,
        flow_run_name=_literal(name),
        task_runner=ThreadPoolTaskRunner(max_workers=MOST_TASKS),
        persist_result=False,
    )
    def parlour_flow() -> State[Any]:
        tasks = [_as_task(step).submit() for step in steps]
        wait(tasks)
        try:
            ended = outcome.result()
        except KeyboardInterrupt:
            return Cancelled(message="Interrupted.")
        except Exception as error:
            return Failed(message=str(error))
        for sheet in ended.sheets:
            _attach(name, sheet)
        _wait_until_recorded(len(tasks))
        return Failed(message=ended.error) if ended.error else Completed()

    parlour_flow(return_state=True)


def let_go(patience: float) -> None:
    """Ends Prefect's sender of events, and drops what it has not sent within `patience` seconds.

    There is one to a process. Left alone it would send the next run's events to this run's server,
    and with that gone it would hold up the interpreter's exit for seconds on each event.
    """
    senders = list(EventsWorker._instances.values())  # type: ignore[misc]
    EventsWorker.drain_all(timeout=patience)
    for sender in senders:
        with sender._queue.mutex:
            waiting = sender._queue.queue
            ends = [item for item in waiting if item is None]
            waiting.clear()
            waiting.extend(ends)


def _as_task(step: Step) -> Any:
    @task(
        name=step.kind,
        task_run_name=_literal(step.name),
        cache_policy=NO_CACHE,
        persist_result=False,
    )
    def work() -> None:
        if errors := step.complete():
            raise WorkFailed("\n".join(f"{job.label}: {error}" for job, error in errors.items()))

    return work


def _attach(sweep: str, sheet: Sheet) -> None:
    rows = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows[:_MOST_ARTIFACT_ROWS]]
    key = slugify(f"{sweep[:60]} {sheet.title}", max_length=200)
    create_table_artifact(rows, key=key, description=sheet.title)


def _wait_until_recorded(tasks: int) -> None:
    """Task runs reach the server as events, some time later, and ours is about to be stopped."""
    ours = FlowRunFilter(id=FlowRunFilterId(any_=[flow_run.id]))
    deadline = time.monotonic() + 30
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            runs = client.read_task_runs(flow_run_filter=ours)
            if sum(bool(run.state and run.state.is_final()) for run in runs) >= min(tasks, 200):
                return
            time.sleep(0.3)


def _literal(name: str) -> str:
    """Prefect reads a run's name as a format string."""
    return name[:200].replace("{", "{{").replace("}", "}}")
