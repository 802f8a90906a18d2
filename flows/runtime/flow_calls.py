"""Calls a flow for a command, or a function of `parlour`, finding or starting its server.

The flow runs in a thread, because with its server lost Prefect takes minutes to end one, and
neither the results nor Ctrl-C should wait for that.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from parlour.base import WorkFailed, storable
from parlour.flows.runtime.launchers import CALLER, Launcher
from parlour.flows.runtime.local_dask_cluster import local_cluster
from parlour.flows.runtime.locations import Location
from parlour.flows.runtime.options import RunOptions, as_duration
from parlour.flows.runtime.outcome import Outcome
from parlour.flows.runtime.planning import plan
from parlour.flows.runtime.prefect_server import PrefectServer, own_server, users_server
from parlour.flows.runtime.prefect_settings import (
    drop_logs_of,
    quiet_console,
    talking_to,
    users_settings,
)
from parlour.flows.runtime.progress import Watcher
from parlour.flows.runtime.solve_planning import refuse_too_large
from parlour.flows.runtime.warm_up import warm_up
from parlour.tasks.sweeps import Sweep

Result = TypeVar("Result")

_TIME_TO_STOP = 7
_LONGEST_WAIT = 240
_SAY_EVERY = 5


class Caller(Launcher):
    """Hands a flow what has been checked and started ahead of it, and takes its results."""

    def __init__(self, options: RunOptions, sweep: Sweep | None) -> None:
        super().__init__(options.watcher)
        self._options, self._sweep = options, sweep
        self.flow_run_id: str | None = None
        self.over: Future[tuple[Outcome, Any]] = Future()
        """The results or the error, as soon as they are known and whatever becomes of Prefect."""

    def options(self, *parameters: Any, **named: Any) -> RunOptions:
        from prefect.runtime import flow_run

        self.flow_run_id = flow_run.id
        # A client or a cluster object is more than the address that Prefect can store.
        return replace(super().options(*parameters, **named), scheduler=self._options.scheduler)

    def sweep(self, given: str | Path | dict[str, Any], stop_after: str | None) -> Sweep:
        """The sweep as it was checked, since a pipe cannot be read twice."""
        return self._sweep or super().sweep(given, stop_after)

    def take(self, outcome: Outcome, detail: object) -> None:
        self.over.set_result((outcome, detail))

    def fail(self, error: Exception) -> None:
        if not self.over.done():
            self.over.set_exception(error)

    def call(self, flow: Callable[[], object]) -> None:
        token = CALLER.set(self)
        try:
            flow()
        finally:
            CALLER.reset(token)


def sweep_parameters(
    given: Location | Mapping[str, Any], sweep: Sweep, options: RunOptions
) -> dict[str, Any]:
    """The parameters of `run_sweep` for a sweep that has been read from `given`."""
    named = dict(given) if isinstance(given, Mapping) else storable(os.fspath(given))
    limit = as_duration(sweep.stop_after) if sweep.stop_after else None
    return {"sweep": named, "stop_after": limit, **options.flow_parameters}


def call_flow(
    flow: Callable[[], object], options: RunOptions, sweep: Sweep | None = None
) -> tuple[Outcome, Any]:
    """Has `flow` call one of the flows, and gives what that hands its launcher."""
    if sweep:
        refuse_too_large(sweep.requests, options)
    options.workspace.create()
    caller = Caller(options, sweep)
    if _is_inside_a_flow():
        caller.watcher = Watcher()  # The user's own flow shows the log.
        try:
            caller.call(flow)
        except Exception as error:
            caller.fail(error)
        return caller.over.result()
    planned = plan(sweep.requests, options.workspace) if sweep else []
    with ExitStack() as stack:
        if options.scheduler is None and not (sweep and all(p.job.finished for p in planned)):
            caller.cluster = stack.enter_context(local_cluster(options))
        stack.enter_context(users_settings())
        for server in stack.enter_context(closing(_servers(options))):
            if server.process and caller.cluster and planned:
                warm_up(caller.cluster, planned)
                planned = []
            with quiet_console(), talking_to(server):
                trouble = "did not answer"
                if _comes_up(server, options.watcher):
                    options.watcher.note(f"Prefect UI: {server.ui_url}")
                    ended = _see_through(caller, flow, server)
                    if caller.over.done():
                        return caller.over.result()
                    trouble = f"refused the run ({ended.exception()})"
            log = f" Its log is {server.log}." if server.log else ""
            options.watcher.warn(f"The Prefect server at {server.api_url} {trouble}.{log}")
    raise WorkFailed("no Prefect server could be started, so nothing was played.")


def _servers(options: RunOptions) -> Generator[PrefectServer, None, None]:
    """The servers to try: the user's, then our own, and then our own without its history."""
    if theirs := users_server():
        yield theirs
        options.watcher.note("Starting a server of Parlour's own in its place.")
    for afresh in (False, True):
        with own_server(options.workspace, afresh=afresh) as server:
            yield server


def _comes_up(server: PrefectServer, watcher: Watcher) -> bool:
    is_up = _in_thread(server.wait_until_up)
    while not wait([is_up], _SAY_EVERY).done:
        watcher.note("Waiting for the Prefect server to start.")
    return is_up.result()


def _see_through(caller: Caller, flow: Callable[[], object], server: PrefectServer) -> Future[None]:
    """Runs the flow, and waits for it for as long as there is reason to."""
    ended = _in_thread(lambda: caller.call(flow))
    either: list[Future[Any]] = [ended, caller.over]
    try:
        while not wait(either, 1, FIRST_COMPLETED).done:
            pass
        if caller.over.done() and not _is_recorded(ended, server, caller):
            drop_logs_of(caller.flow_run_id)
            caller.watcher.warn(
                f"The Prefect server at {server.api_url} was lost. "
                "Its record of this run is incomplete, but all results are stored."
            )
    except KeyboardInterrupt:
        caller.ask_to_stop("Interrupted.")
        wait(either, _TIME_TO_STOP - 2, FIRST_COMPLETED)
        wait([ended], 2)
        raise
    return ended


def _is_recorded(ended: Future[None], server: PrefectServer, caller: Caller) -> bool:
    """Waits for Prefect to have all of a run that is over, for as long as its server answers."""

    def send_the_rest() -> None:
        from parlour.flows.runtime.prefect_reporting import send_what_is_left

        wait([ended])
        send_what_is_left(caller.flow_run_id, is_about_to_stop=server.process is not None)

    sent, start, unanswered = _in_thread(send_the_rest), time.monotonic(), 0
    while not wait([sent], 1).done:
        unanswered = 0 if server.answers() else unanswered + 1
        if unanswered >= 3 or time.monotonic() - start > _LONGEST_WAIT:
            return False
    return sent.exception() is None


def _is_inside_a_flow() -> bool:
    context = sys.modules.get("prefect.context")
    return bool(context and (context.FlowRunContext.get() or context.TaskRunContext.get()))


def _in_thread(work: Callable[[], Result]) -> Future[Result]:
    """Starts work in a thread that has Prefect's settings, and does not hold up Python's exit."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return future
