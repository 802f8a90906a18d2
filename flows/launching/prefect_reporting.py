"""Keeps Prefect's picture of a flow run true: its name, log, progress and tables."""

import itertools
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from typing import Any

from prefect import get_client, get_run_logger
from prefect.artifacts import create_progress_artifact, create_table_artifact
from prefect.artifacts import update_progress_artifact
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.runtime import flow_run
from slugify import slugify

from parlour.base import Sheet, plain, without_secrets
from parlour.flows.execution import Progress, Watcher, is_line_due, progress_in_words

# Prefect Cloud limits a workspace's requests. These come to nine a minute.
_FIRST_POLL_AFTER, _POLL_EVERY = 1.0, 10.0
_POLLS_TO_PROGRESS = 3
_LEAST_SECONDS_TO_LOG_PROGRESS = 60
_MOST_ARTIFACT_ROWS = 1000


class PrefectWatcher(Watcher):
    """Writes to the flow run's log all that it passes on to another watcher."""

    def __init__(self, other: Watcher) -> None:
        self.latest: Progress | None = None
        self._other, self._logger = other, get_run_logger()
        self._context = copy_context()
        self._warned: set[str] = set()
        self._start = self._said = time.monotonic()

    def note(self, text: str) -> None:
        self._other.note(text)
        self._log(logging.INFO, text)

    def warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._other.warn(text)
            self._log(logging.WARNING, text)

    def show(self, progress: Progress | None) -> None:
        self._other.show(progress)
        self.latest = progress or self.latest
        is_due = is_line_due(self._start, self._said, _LEAST_SECONDS_TO_LOG_PROGRESS)
        if self.latest and (progress is None or is_due):
            self._said = time.monotonic()
            self._log(logging.INFO, progress_in_words(self.latest))

    def _log(self, level: int, text: str) -> None:
        text = without_secrets(text, keep_links=True)
        # Prefect finds its server in the context, which our own threads do not have.
        self._context.copy().run(self._logger.log, level, "%s", plain(text))


@contextmanager
def followed_in_prefect(name: str, watcher: Watcher, stop: Callable[[str], None]) -> Iterator[None]:
    """Names the flow run, shows its progress, and calls `stop` if it is cancelled.

    Only a runner acts on a cancellation, and a flow that was simply called has none. All this is
    done in a thread, where a lost server holds nothing up.
    """
    assert isinstance(watcher, PrefectWatcher)
    follower = _Follower(name, watcher, stop)
    thread = threading.Thread(target=copy_context().run, args=[follower.follow], daemon=True)
    thread.start()
    try:
        yield
        follower.is_complete = True
    finally:
        follower.over.set()
        thread.join(1)


class _Follower:
    def __init__(self, name: str, watcher: PrefectWatcher, stop: Callable[[str], None]) -> None:
        self.over, self.is_complete = threading.Event(), False
        self._name, self._watcher, self._stop = plain(name)[:200], watcher, stop
        context = FlowRunContext.get()
        assert context
        self._client: Any = context.client
        self._artifact: Any = None
        self._watched = _only(*filter(None, [flow_run.id, flow_run.parent_flow_run_id]))

    def follow(self) -> None:
        pause = _FIRST_POLL_AFTER
        for poll in itertools.count():
            is_last = self.over.is_set()
            with suppress(Exception):  # The server may be back for the next time.
                if not is_last and self._is_cancelled():
                    self._stop("Cancelled in Prefect.")
                if is_last or poll % _POLLS_TO_PROGRESS == 0:
                    self._show_progress()
            if is_last:
                return
            self.over.wait(pause)
            pause = min(_POLL_EVERY, 2 * pause)

    def _is_cancelled(self) -> bool:
        states = (run.state for run in self._client.read_flow_runs(flow_run_filter=self._watched))
        return any(state.is_cancelling() or state.is_cancelled() for state in states)

    def _show_progress(self) -> None:
        latest = self._watcher.latest
        share = 1.0 if self.is_complete else latest and latest.share
        percent = 100 * (share or 0.0)
        words = progress_in_words(latest) if latest else "Nothing has been played."
        if self._artifact:
            update_progress_artifact(self._artifact, percent, words)
        else:
            self._client.set_flow_run_name(flow_run.id, self._name)
            self._artifact = create_progress_artifact(percent, description=words)


def attach_tables(sweep: str, sheets: Sequence[Sheet]) -> None:
    for sheet in sheets:
        shown = sheet.rows[:_MOST_ARTIFACT_ROWS]
        rows = [dict(zip(sheet.columns, row, strict=True)) for row in shown]
        key = slugify(f"{sweep[:60]} {sheet.title}", max_length=200)
        create_table_artifact(rows, key=key, description=sheet.title)


def send_what_is_left(flow_run_id: Any, *, is_about_to_stop: bool) -> None:
    """Sends the last logs and events. A server about to be stopped is given time to store them."""
    EventsWorker.instance().drain()
    APILogWorker.instance().drain()
    deadline = time.monotonic() + 30
    with get_client(sync_client=True) as client:
        client.read_flow_run(flow_run_id)  # Fails if the server is gone.
        while is_about_to_stop and time.monotonic() < deadline:
            # Task runs reach the database as events, a second or so later.
            if all(run.state and run.state.is_final() for run in task_runs_of(client, flow_run_id)):
                return
            time.sleep(0.2)


def task_runs_of(client: Any, flow_run_id: Any) -> Iterator[Any]:
    """Reads page after page, however many rows the server puts on one."""
    offset = 0
    while page := client.read_task_runs(flow_run_filter=_only(flow_run_id), offset=offset):
        yield from page
        offset += len(page)


def _only(*flow_run_ids: Any) -> FlowRunFilter:
    return FlowRunFilter(id=FlowRunFilterId(any_=list(flow_run_ids)))
