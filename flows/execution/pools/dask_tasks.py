"""Hands pieces of work to Dask and fetches their results, many in one message."""

import asyncio
import itertools
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from parlour.flows.execution.pools.dask_client import on_loop_of
from parlour.tasks import Work, code_stamp, perform

if TYPE_CHECKING:
    from distributed import Client

_WAIT_FOR_EACH_TASK, _LONGEST_WAIT = 2e-5, 0.2
"""The seconds that a result waits for others to be fetched with, by the tasks that are out."""
_LOST = OSError, CancelledError


@dataclass(eq=False)
class DaskTask:
    future: Any
    """Dask's."""
    result: Future[Any]
    """Gets its result or its error, unless another task's has come first."""
    is_over: bool = False
    """Whether it will give nothing more. If it has given nothing, the connection was lost."""


class DaskTasks:
    """The tasks of one client."""

    def __init__(self, client: "Client") -> None:
        self._client = client
        self._name, self._numbers = uuid.uuid4().hex, itertools.count()
        self._ended: list[DaskTask] = []
        """Those that wait to be fetched. Only the client's event loop touches this."""

    def send(
        self, pieces: Sequence[tuple[Work, Future[Any]]], workers: list[str] | None
    ) -> list[DaskTask]:
        """Sends work without its data, each with the future for its result. None is any worker."""
        from dask.highlevelgraph import HighLevelGraph
        from dask.task_spec import Task

        calls: dict[Any, Task] = {}
        for work, _ in pieces:
            # Keys that differ only in a number make one group, and a scheduler forgets no group.
            key = f"{work.function.__name__}-{self._name}", next(self._numbers)
            # A producer of data waits on the scheduler until a worker has room for it. Other
            # tasks that come together are all given to one worker, if none is idle.
            bare = replace(work, data=())
            calls[key] = Task(key, perform, bare, code_stamp(), _data_producer=True)
        graph = HighLevelGraph.from_collections(self._name, calls)  # A dict would be hashed.
        futures = self._client.get(graph, [*calls], workers, sync=False, fifo_timeout="100 ms")
        tasks = [DaskTask(each, result) for each, (_, result) in zip(futures, pieces, strict=True)]
        for task in tasks:
            task.future.add_done_callback(partial(self._note_end, task))
        return tasks

    def cancel(self, tasks: Sequence[DaskTask]) -> None:
        on_loop_of(self._client, self._cancel(tasks))

    async def _cancel(self, tasks: Sequence[DaskTask]) -> None:
        with suppress(Exception):
            await self._client.cancel([task.future for task in tasks])

    def _note_end(self, task: DaskTask, _future: object) -> None:
        loop: Any = self._client.loop
        if loop and not task.result.done():
            loop.add_callback(self._fetch_with_others, task)

    async def _fetch_with_others(self, task: DaskTask) -> None:
        self._ended.append(task)
        if len(self._ended) > 1:
            return
        await asyncio.sleep(min(_LONGEST_WAIT, _WAIT_FOR_EACH_TASK * len(self._client.futures)))
        tasks, self._ended = self._ended, []
        await self._fetch(tasks)

    async def _fetch(self, tasks: Sequence[DaskTask]) -> None:
        """Fetches them together, or in halves if that fails, so that an error finds its task."""
        if not (tasks := [task for task in tasks if not task.result.done()]):
            return
        try:
            values = await self._client.gather([task.future for task in tasks])
        except Exception as error:
            if half := len(tasks) // 2:
                await asyncio.gather(self._fetch(tasks[:half]), self._fetch(tasks[half:]))
            elif tasks[0].future.status == "error" or not isinstance(error, _LOST):
                with suppress(InvalidStateError):
                    tasks[0].result.set_exception(error)
        else:
            for task, value in zip(tasks, values, strict=True):
                with suppress(InvalidStateError):  # Another came first, or it is not wanted.
                    task.result.set_result(value)
        for task in tasks:
            task.is_over = True
