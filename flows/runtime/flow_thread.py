"""Runs a Prefect flow in a thread, since with its server gone a flow hangs for minutes."""

import os
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from parlour.flows.runtime.outcome import Outcome
from parlour.flows.runtime.prefect_server import Server, prefect_server
from parlour.flows.runtime.progress import Watcher
from parlour.tasks import Job
from parlour.warehouse import Workspace

MOST_TASKS = 128
"""At once. A larger sweep has several configurations to a task."""
_LONGEST_WAIT = 240
_WAIT_FOR_TASKS = 20
_SAY_EVERY = 7


@dataclass(frozen=True)
class Step:
    kind: str
    name: str
    complete: Callable[[], Mapping[Job, str]]
    """Sees some jobs through, and gives the errors of those that fail."""


class FlowThread:
    """A Prefect flow run that goes along with one of ours."""

    def __init__(self, kind: str, name: str, server: Server, watcher: Watcher) -> None:
        self.kind, self.name, self.server, self.watcher = kind, name, server, watcher
        self._outcome: Future[Outcome] = Future()
        self._steps: queue.SimpleQueue[Step | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="flow", daemon=True)
        self._is_under_way = False
        self._trouble: str | None = None

    def add(self, step: Step) -> None:
        """Has the flow run a step as a task, once the server is up."""
        self._steps.put(step)
        if self._thread.ident is None:
            self._thread.start()

    def let_lead(self, has_begun: Callable[[], bool]) -> None:
        """Gives the tasks time to begin their work, unless there is first a server to start."""
        deadline = time.monotonic() + (0 if self.server.process else _WAIT_FOR_TASKS)
        while self._thread.is_alive() and time.monotonic() < deadline and not has_begun():
            time.sleep(0.1)

    def end_with(self, outcome: Outcome) -> Outcome:
        """Waits for the flow to record the outcome, for as long as its server lives."""
        self._steps.put(None)
        self._outcome.set_result(outcome)
        start = said = time.monotonic()
        unanswered = 0
        while self._thread.is_alive() and not self._trouble:
            self._thread.join(1)
            if self._is_under_way and self._thread.is_alive():
                unanswered = 0 if self.server.answers() else unanswered + 1
            if unanswered >= 3 or time.monotonic() - start > _LONGEST_WAIT:
                self._trouble = "was lost"
            if time.monotonic() - said > _SAY_EVERY:
                said = time.monotonic()
                self.watcher.note("Results are stored. Waiting for Prefect to record the run.")
        if self._trouble:
            self.watcher.warn(
                f"The Prefect server at {self.server.api_url} {self._trouble}. "
                "Its record of this run is incomplete, but all results are stored."
            )
        return outcome

    def abandon(self, error: BaseException) -> None:
        if not self._outcome.done():
            self._steps.put(None)
            self._outcome.set_exception(error)
        if self._is_under_way:
            self._thread.join(2)

    def close(self) -> None:
        if self._is_under_way:
            from parlour.flows.runtime.flows import let_go

            # In a thread, since Prefect would not wait inside a notebook's event loop.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(let_go, 0 if self._trouble else 1).result()

    def _run(self) -> None:
        try:
            import_prefect(self.server)
            from prefect.settings import PREFECT_API_URL, temporary_settings

            from parlour.flows.runtime.flows import run_flow

            if not self.server.wait_until_up():
                self._trouble = "did not answer"
                return
            self._is_under_way = True
            with temporary_settings({PREFECT_API_URL: self.server.api_url}):
                run_flow(self.kind, self.name, iter(self._steps.get, None), self._outcome)
        except Exception as error:
            self._trouble = f"was lost, or refused the run ({type(error).__name__}: {error})"


@contextmanager
def in_flow(kind: str, name: str, workspace: Workspace, watcher: Watcher) -> Iterator[FlowThread]:
    with prefect_server(workspace) as server:
        watcher.note(f"Prefect UI: {server.ui_url}")
        flow = FlowThread(kind, name, server, watcher)
        try:
            yield flow
        except BaseException as error:
            flow.abandon(error)
            raise
        finally:
            flow.close()


def import_prefect(server: Server) -> None:
    """Prefect reads its settings as it is imported. Afterwards the user's environment is back."""
    silent = {"PREFECT_LOGGING_LEVEL": "CRITICAL", "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL"}
    added = {k: v for k, v in {**silent, **server.environment}.items() if k not in os.environ}
    os.environ.update(added)
    try:
        import prefect.context
        import prefect.main  # noqa: F401
    finally:
        for name in added:
            del os.environ[name]
