"""Whoever has launched a flow: a command, `parlour schedule`, or Prefect by itself."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import PrivateAttr, RootModel

from parlour.base import BadInput, storable, without_secrets
from parlour.flows.execution import RunOptions, Watcher, as_duration, plan_sweep, run_options
from parlour.flows.execution.pools import ChildCluster
from parlour.flows.messages import Messenger
from parlour.flows.planning import Plan
from parlour.results import Outcome
from parlour.tasks.sweeps import Sweep, salvaged_notifying, sweep_file


class Launcher:
    """What a flow asks of its launcher. This one stands for Prefect by itself, and adds nothing."""

    def __init__(self, watcher: Watcher | None = None) -> None:
        self.watcher = watcher or Watcher()
        self.stop: Future[str] = Future()
        """Given a reason when the run is to stop."""
        self.cluster: ChildCluster | None = None
        """A cluster that was started ahead of the flow."""
        self.messenger = Messenger(self.watcher.warn)

    def expect(self, sweep: object) -> None:
        """Finds out whom to tell, should the flow's `sweep` prove wrong."""
        with suppress(BadInput):
            if isinstance(sweep, str | Path):
                self.messenger.name = storable(Path(without_secrets(str(sweep))).stem)
                sweep = sweep_file(sweep)
            if isinstance(sweep, Path | Mapping) and (found := salvaged_notifying(sweep)):
                self.messenger.notifying = found

    def ask_to_stop(self, reason: str) -> None:
        with suppress(InvalidStateError):
            self.stop.set_result(reason)

    def options(
        self,
        workspace: str | Path | None,
        workers: int | None,
        scheduler: object,
        wait_for_workers: str | None,
        cluster: str | Path | None = None,
    ) -> RunOptions:
        """Checks the flow's parameters. What the run has to say goes to Prefect's log as well."""
        from parlour.flows.launching.prefect_reporting import PrefectWatcher

        watcher = PrefectWatcher(self.watcher)
        self.messenger.warn = watcher.warn
        return run_options(workspace, workers, scheduler, wait_for_workers, cluster, watcher)

    def plan(self, read: Callable[[], Sweep], options: RunOptions) -> Plan:
        return plan_sweep(read(), options)

    def take(self, outcome: Outcome) -> None:
        """Takes the results once they are stored, before Prefect is told of them."""

    def fail(self, error: Exception) -> None:
        """Takes whatever ends the flow, before Prefect is told of it."""


class Caller(Launcher):
    """A command or a function of `parlour`, which has read and planned its sweep already."""

    def __init__(self, plan: Plan, options: RunOptions) -> None:
        super().__init__(options.watcher)
        self._plan, self._options = plan, options
        self.messenger.name, self.messenger.notifying = plan.sweep.name, plan.sweep.notifying
        self.flow_run_id: str | None = None
        self.outcome: Future[Outcome] = Future()
        """Known as soon as all is stored, whatever becomes of Prefect."""

    @property
    def parameters(self) -> dict[str, Any]:
        """Those to call `run_sweep` with."""
        sweep, seconds = CallersSweep(self._plan.sweep.source), self._plan.sweep.stop_after
        sweep._caller = self
        limit = as_duration(seconds) if seconds else None
        return {"sweep": sweep, "stop_after": limit, **self._options.flow_parameters}

    def options(self, *parameters: Any, **named: Any) -> RunOptions:
        from prefect.runtime import flow_run

        self.flow_run_id = flow_run.id
        # A client or a cluster object is more than the address that Prefect can store.
        return replace(super().options(*parameters, **named), cluster=self._options.cluster)

    def plan(self, read: Callable[[], Sweep], options: RunOptions) -> Plan:
        return self._plan

    def take(self, outcome: Outcome) -> None:
        self.outcome.set_result(outcome)

    def fail(self, error: Exception) -> None:
        if not self.outcome.done():
            self.outcome.set_exception(error)


class CallersSweep(RootModel[Any]):
    """The `sweep` that a `Caller` passes. Prefect records only the file's name, or the dict."""

    _caller: Caller = PrivateAttr()

    @property
    def caller(self) -> Caller:
        return self._caller
