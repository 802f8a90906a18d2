"""Where work is done, as the dispatcher sees it; and the simplest such place, threads."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from parlour.flows.runtime.quota import cores
from parlour.tasks import Work, WorkerMemory, code_stamp, drop, keep, perform
from parlour.tasks.simulation import dismiss_guards


class Pool(ABC):
    slots: int
    """How many pieces of work can run at once, just now."""
    memory: WorkerMemory | None = None
    """That of the smallest worker, where it is known."""

    @abstractmethod
    def submit(self, work: Work) -> Future[Any]: ...

    def room(self, piece_seconds: float, seconds_left: float) -> int:
        """How many pieces to have out: for each slot one running, and one at hand."""
        return 2 * self.slots + 2

    def check(self, *, is_late: bool = False) -> None:  # noqa: B027
        """Takes note of workers that have come, gone or stalled. It is called many times a second.

        Raises `WorkFailed` if all is lost, which it takes less long to decide once `is_late`.
        """

    def release(self, key: str) -> None:  # noqa: B027
        """Has workers drop what they keep under a key."""

    def doubt_workers(self) -> None:  # noqa: B027
        """Has workers checked again before they get more, as some work has failed oddly."""


class Threads(Pool):
    """This process's own threads, which use every core since kernels release the GIL."""

    def __init__(self, count: int, memory: WorkerMemory | None) -> None:
        self.slots, self.memory = count, memory
        self.executor = ThreadPoolExecutor(count, thread_name_prefix="parlour")

    def submit(self, work: Work) -> Future[Any]:
        for cargo in work.cargo:
            keep(cargo.key, cargo.value)
        return self.executor.submit(perform, work, code_stamp())

    def release(self, key: str) -> None:
        drop(key)


@contextmanager
def threads(count: int | None, memory: WorkerMemory | None = None) -> Iterator[Pool]:
    pool = Threads(count or cores(), memory)
    try:
        yield pool
    finally:
        pool.executor.shutdown(wait=False, cancel_futures=True)
        dismiss_guards()
