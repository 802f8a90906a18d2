"""Keeps a cluster at the size that its file asks for, and reports what stands in the way."""

import time
from collections.abc import Callable
from typing import Any

from distributed import SpecCluster
from distributed.core import Status

from parlour.flows.execution.pools.cluster_kinds import ClusterRecipe, Kind, kind_of
from parlour.flows.execution.pools.job_queues import JobWatch, adapt_by_jobs

CHECK_EVERY = 2.0
_ASK_AGAIN_AFTER = 10.0
_LONGEST_PAUSE = 60.0
"""Between tries to start a worker, which double their pause to spare a queue that refuses."""


class Upkeep:
    def __init__(self, cluster: Any, wanted: ClusterRecipe, report: Callable[[str], None]) -> None:
        self._cluster, self._size, self._report = cluster, wanted.size, report
        is_queue = kind_of(wanted.cluster_class) is Kind.JOB_QUEUE
        self._jobs = JobWatch(cluster, report) if is_queue else None
        self._pause, self._next_try = CHECK_EVERY, 0.0
        self._has_had_workers = False
        if wanted.adapt is not None and is_queue:
            adapt_by_jobs(cluster, **wanted.adapt)
        elif wanted.adapt is not None:
            cluster.adapt(**wanted.adapt)
        elif wanted.size:
            cluster.scale(wanted.size)

    def check(self) -> None:
        """Raises the error of a first worker that refuses its arguments, as no retry would help."""
        if isinstance(self._cluster, SpecCluster):
            self._cluster.sync(self._replace_the_lost)
        elif self._size and time.monotonic() >= self._next_try:
            self._cluster.scale(self._size)  # Only when asked again does it replace a worker.
            self._next_try = time.monotonic() + _ASK_AGAIN_AFTER

    async def _replace_the_lost(self) -> None:
        cluster, jobs = self._cluster, self._jobs
        self._has_had_workers |= bool(cluster.observed)
        if deserted := jobs and jobs.deserted():
            await self._drop(deserted)
            self._next_try = 0.0
        is_short = self._unstarted or cluster.worker_spec.keys() - cluster.workers.keys()
        if not is_short and not (jobs and jobs.awaited):
            self._pause, self._next_try = CHECK_EVERY, 0.0
        elif time.monotonic() >= self._next_try:
            try:
                await self._drop(await jobs.ended_unseen() if jobs else [])
                await self._drop(self._unstarted)
                await cluster  # It starts what is missing.
            except Exception as error:
                may_pass = isinstance(first_cause(error), OSError | RuntimeError)
                if not (jobs or may_pass or self._has_had_workers):
                    raise
                self._report(_refusal(error))
            self._next_try = time.monotonic() + self._pause
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)

    @property
    def _unstarted(self) -> list[Any]:
        never_ran = (Status.created, Status.failed)
        return [name for name, each in self._cluster.workers.items() if each.status in never_ran]

    async def _drop(self, names: list[Any]) -> None:
        for worker in [self._cluster.workers.pop(name) for name in names]:
            if worker.status is Status.running:
                await worker.close()


def first_cause(error: BaseException) -> BaseException:
    """The error that is behind one such as "Nanny failed to start"."""
    return first_cause(error.__cause__) if error.__cause__ else error


def _refusal(error: Exception) -> str:
    """Of a command's failure it keeps only what the command said, which is alike each time."""
    said = str(first_cause(error)).rpartition("stderr:\n")[2]
    return f"A worker could not be started, and will be tried again: {' '.join(said.split())}"
