"""Calls a flow for a command, or a function of `parlour`, finding or starting its server.

The flow runs in a thread, because with its server lost Prefect takes minutes to end one, and
neither the results nor Ctrl-C should wait for that.
"""

import sys
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from contextvars import copy_context
from typing import Any, TypeVar

from parlour.base import WorkFailed
from parlour.flows.execution import RunOptions, Watcher, plan_sweep
from parlour.flows.execution.pools import open_child_cluster
from parlour.flows.launching.launchers import Caller
from parlour.flows.launching.prefect_server import PrefectServer, own_server, users_server
from parlour.flows.launching.prefect_settings import drop_logs_of, quiet_console, talking_to
from parlour.flows.launching.prefect_settings import users_settings
from parlour.flows.launching.warm_up import warm_up
from parlour.results import Outcome
from parlour.tasks.sweeps import Sweep

Result = TypeVar("Result")

_TIME_TO_STOP = 7
_LONGEST_WAIT = 240
_SAY_EVERY = 5


def call_flow(
    load_flow: Callable[[], Callable[..., object]], sweep: Sweep, options: RunOptions
) -> Outcome:
    """`load_flow` gives `run_sweep`, which is slow to import, and so waits for the checks."""
    plan = plan_sweep(sweep, options)
    options.workspace.create()
    caller = Caller(plan, options)

    def flow() -> None:
        load_flow()(**caller.parameters)

    if _is_inside_a_flow():
        caller.watcher = Watcher()  # The user's own flow shows the log.
        try:
            flow()
        except Exception as error:
            caller.fail(error)
        return caller.outcome.result()
    planned = plan.first
    with ExitStack() as stack:
        if options.cluster.scheduler is None and planned:
            caller.cluster = stack.enter_context(open_child_cluster(options.cluster))
        stack.enter_context(users_settings())
        for server in stack.enter_context(closing(_servers(options))):
            if server.process and caller.cluster and options.cluster.is_local and planned:
                warm_up(caller.cluster, planned)
                planned = []
            with quiet_console(), talking_to(server):
                trouble = "did not answer"
                if _comes_up(server, options.watcher):
                    options.watcher.note(server.directions)
                    ended = _see_through(caller, flow, server)
                    if caller.outcome.done():
                        return caller.outcome.result()
                    trouble = f"refused the run ({ended.exception()})"
            log = f" Its log is {server.log}." if server.log else ""
            options.watcher.warn(f"The Prefect server at {server.api_url} {trouble}.{log}")
    failure = WorkFailed("no Prefect server could be started, so nothing was played.")
    caller.messenger.tell_of_error(failure)
    raise failure


def _servers(options: RunOptions) -> Generator[PrefectServer, None, None]:
    """The servers to try: the user's, and then our own, twice."""
    if theirs := users_server():
        yield theirs
        options.watcher.note("Starting a server of Parlour's own in its place.")
    for is_retry in (False, True):
        with own_server(options.workspace, is_retry=is_retry) as server:
            yield server


def _comes_up(server: PrefectServer, watcher: Watcher) -> bool:
    is_up = _in_thread(server.wait_until_up)
    while not wait([is_up], _SAY_EVERY).done:
        watcher.note("Waiting for the Prefect server to start.")
    return is_up.result()


def _see_through(caller: Caller, flow: Callable[[], None], server: PrefectServer) -> Future[None]:
    """Runs the flow, and waits for it for as long as there is reason to."""
    ended = _in_thread(flow)
    either: list[Future[Any]] = [ended, caller.outcome]
    try:
        while not wait(either, 1, FIRST_COMPLETED).done:
            pass
        if caller.outcome.done() and not _is_recorded(ended, server, caller):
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
        from parlour.flows.launching.prefect_reporting import send_what_is_left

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
