"""The connection to a Dask scheduler that may fall silent, be cut off or be restarted."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from parlour.base import WorkFailed
from parlour.flows.execution.pools.dask_client import address_of, close, new_client, on_loop_of
from parlour.flows.execution.pools.dask_client import quiet_dask

if TYPE_CHECKING:
    from distributed import Client

_USUAL_ANSWER = 0.1
_SILENT_AFTER, _SILENT_AT_LATEST, _TASKS_A_SECOND = 8.0, 40.0, 500
"""A scheduler with many tasks gets longer to answer, as they all end at a run's deadline."""
_CONNECT_AFRESH_AFTER = 60.0
"""A host that was restarted never answers on the old connection, and may not close it either."""


@dataclass(frozen=True)
class Survey:
    workers: Mapping[str, Mapping[str, Any]]
    """The scheduler's facts about each, by address."""
    processing: Mapping[str, Sequence[str]]
    """The keys of each worker's tasks, if they were asked for."""


class SchedulerLink:
    """Asks the scheduler without waiting for it, and connects again in a thread when it must."""

    def __init__(self, scheduler: Any) -> None:
        self._scheduler, self.address = scheduler, address_of(scheduler)
        self._closed = threading.Event()
        self._next_client: Future[Client] | None = None
        self._question: Future[Survey] | None = None
        self._take(new_client(scheduler))

    @property
    def is_silent(self) -> bool:
        busy_for = min(len(self.client.futures) / _TASKS_A_SECOND, _SILENT_AT_LATEST)
        return bool(self._next_client) or self._unanswered_for > max(_SILENT_AFTER, busy_for)

    @property
    def dashboard_link(self) -> str | None:
        """None if there is no dashboard, or the site's template for links cannot be filled in."""
        with suppress(LookupError, ValueError):
            return str(self.client.dashboard_link)
        return None

    def survey(self, *, with_tasks: bool, on_new_client: Callable[[], None]) -> Survey | None:
        """None until the scheduler has answered. A new client has none of the old one's tasks."""
        if self._next_client:
            if not self._next_client.done():
                return None
            threading.Thread(target=close, args=[self.client], daemon=True).start()
            self._take(self._next_client.result())
            on_new_client()
        if self._question is None:
            self._asked_at = time.monotonic()
            self._question = on_loop_of(self.client, self._ask(with_tasks=with_tasks))
            wait([self._question], _USUAL_ANSWER)
        question = self._question
        has_failed = question.done() and (question.cancelled() or question.exception())
        if has_failed or self.is_broken or self._unanswered_for > _CONNECT_AFRESH_AFTER:
            self._next_client = Future()
            threading.Thread(target=self._connect, args=[self._next_client], daemon=True).start()
        elif question.done():
            self._question = None
            return question.result()
        return None

    @property
    def is_broken(self) -> bool:
        """Whether the client has lost its tasks, even if Dask has since connected it again."""
        stream = self.client.scheduler_comm
        return self.client.status != "running" or stream is not self._stream or stream.closed()

    def close(self) -> None:
        self._closed.set()
        close(self.client)
        if self._next_client:
            self._next_client.add_done_callback(lambda late: close(late.result()))

    @property
    def _unanswered_for(self) -> float:
        is_open = self._question and not self._question.done()
        return time.monotonic() - self._asked_at if is_open else 0.0

    def _take(self, client: "Client") -> None:
        self.client, self._next_client = client, None
        self._stream: Any = client.scheduler_comm
        self._question = None
        self._scheduler_id: str | None = None

    async def _ask(self, *, with_tasks: bool) -> Survey:
        scheduler: Any = self.client.scheduler
        identity = await scheduler.identity(n_workers=-1)
        self._scheduler_id = self._scheduler_id or identity["id"]
        if identity["id"] != self._scheduler_id:
            raise ConnectionResetError
        return Survey(identity["workers"], await scheduler.processing() if with_tasks else {})

    def _connect(self, connected: Future["Client"]) -> None:
        while not self._closed.is_set():
            with suppress(WorkFailed):
                connected.set_result(new_client(self._scheduler))
                return
            self._closed.wait(1)


@contextmanager
def linked_to(scheduler: Any) -> Iterator[SchedulerLink]:
    """Raises `WorkFailed` if the scheduler cannot be reached in the first place."""
    with quiet_dask():
        link = SchedulerLink(scheduler)
        try:
            yield link
        finally:
            link.close()
