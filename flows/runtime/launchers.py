"""Whoever has launched a flow: a command, `parlour schedule`, or Prefect by itself."""

from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from parlour.flows.runtime.local_dask_cluster import ChildCluster
from parlour.flows.runtime.locations import sweep_at
from parlour.flows.runtime.options import RunOptions, run_options
from parlour.flows.runtime.outcome import Outcome
from parlour.flows.runtime.progress import Watcher
from parlour.tasks.sweeps import Sweep


class Launcher:
    """What a flow asks of its launcher. This one stands for Prefect by itself, and adds nothing."""

    def __init__(self, watcher: Watcher | None = None) -> None:
        self.watcher = watcher or Watcher()
        self.stop: Future[str] = Future()
        """Given a reason when the run is to stop."""
        self.cluster: ChildCluster | None = None
        """A cluster that was started ahead of the flow."""

    def ask_to_stop(self, reason: str) -> None:
        with suppress(InvalidStateError):
            self.stop.set_result(reason)

    def options(
        self,
        workspace: str | Path | None,
        workers: int | None,
        scheduler: object,
        wait_for_workers: str | None,
    ) -> RunOptions:
        """Checks the flow's parameters. What the run has to say goes to Prefect's log as well."""
        from parlour.flows.runtime.prefect_reporting import PrefectWatcher

        watcher = PrefectWatcher(self.watcher)
        return run_options(workspace, workers, scheduler, wait_for_workers, watcher)

    def sweep(self, given: str | Path | dict[str, Any], stop_after: str | None) -> Sweep:
        return sweep_at(given, stop_after)

    def take(self, outcome: Outcome, detail: object) -> None:
        """Takes the results once they are stored, before Prefect is told of them."""

    def fail(self, error: Exception) -> None:
        """Takes whatever ends the flow, before Prefect is told of it."""


CALLER: ContextVar[Launcher | None] = ContextVar("parlour_caller", default=None)
"""Set around a flow that a command, or a function of `parlour`, calls."""
