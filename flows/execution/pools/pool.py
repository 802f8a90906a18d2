"""Where work is done, as the dispatcher sees it; and the simplest such place, threads."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property

from parlour.flows.execution.pools.quota import cores, memory_here
from parlour.tasks import Performed, Work, WorkerMemory, code_stamp, drop, keep, perform
from parlour.tasks.players import dismiss_guards


class Pool(ABC):
    slots: int
    """How many pieces of work can run at once, just now."""

    @property
    def memory(self) -> WorkerMemory | None:
        """That of the smallest worker, where it is known."""
        return None

    @abstractmethod
    def submit(self, work: Work) -> Future[Performed]:
        """Takes a piece of work, which may wait for `flush`, as may its cancellation."""

    def flush(self) -> None:  # noqa: B027
        """Sends all that waits. It is called many times a second."""

    def room(self, piece_seconds: float, seconds_left: float) -> int:
        """How many pieces to have out: for each slot one running, and one at hand."""
        return 2 * self.slots + 2

    def check(self, *, is_late: bool = False) -> None:  # noqa: B027
        """Takes note of workers that have come, gone or stalled. It is called many times a second.

        Raises `WorkFailed` if all is lost, which it takes less long to decide once `is_late`.
        """

    def release(self, key: str) -> None:  # noqa: B027
        """Has workers drop what they keep under a key."""

    def recheck_workers(self) -> None:  # noqa: B027
        """Has workers checked again before they get more, as some work has failed oddly."""


class Threads(Pool):
    """This process's own threads, which use every core since kernels release the GIL."""

    def __init__(self, count: int) -> None:
        self.slots = count
        self.executor = ThreadPoolExecutor(count, thread_name_prefix="parlour")

    @cached_property
    def memory(self) -> WorkerMemory:
        """Found only if a job asks, as that loads Dask."""
        return WorkerMemory(memory_here())

    def submit(self, work: Work) -> Future[Performed]:
        for data in work.data:
            keep(data.key, data.value)
        return self.executor.submit(perform, work, code_stamp())

    def release(self, key: str) -> None:
        drop(key)


@contextmanager
def threads(count: int | None) -> Iterator[Pool]:
    pool = Threads(count or cores())
    try:
        yield pool
    finally:
        pool.executor.shutdown(wait=False, cancel_futures=True)
        dismiss_guards()
