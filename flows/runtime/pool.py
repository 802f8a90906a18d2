"""Where work is done, as the dispatcher sees it; and the simplest such place, threads."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol

import psutil

from parlour.tasks import Work, code_stamp, perform
from parlour.tasks.simulation import dismiss_guards


class Pool(Protocol):
    slots: int
    """How many pieces of work can run at once, just now."""

    def submit(self, work: Work) -> Future[Any]: ...

    def check(self) -> None:
        """Takes note of workers that have come or gone. Raises `WorkFailed` if all is lost."""


class Threads:
    """Kernels release the GIL, so threads use every core and there is no server to wait for."""

    def __init__(self, count: int) -> None:
        self.slots = count
        self.executor = ThreadPoolExecutor(count, thread_name_prefix="parlour")

    def submit(self, work: Work) -> Future[Any]:
        return self.executor.submit(perform, work, code_stamp())

    def check(self) -> None:
        """Threads neither come nor go."""


@contextmanager
def threads(count: int | None) -> Iterator[Pool]:
    pool = Threads(count or cores())
    try:
        yield pool
    finally:
        pool.executor.shutdown(wait=False, cancel_futures=True)
        dismiss_guards()


def cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
