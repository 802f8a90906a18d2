"""What dask-jobqueue leaves undone: adapting by whole jobs, and noticing those that have ended."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from typing import Any

import dask
from dask.utils import parse_timedelta
from distributed import Adaptive


def adapt_by_jobs(cluster: Any, **limits: Any) -> None:
    if _any_job(cluster).worker_processes > 1:
        limits |= {"Adaptive": _WholeJobs, "worker_key": _job_of_worker}
    cluster.adapt(**limits)


class _WholeJobs(Adaptive):
    """Counts jobs. Dask counts workers, and cancels a job that brings more than it asked for."""

    cluster: Any

    @property
    def plan(self) -> set[Any]:
        return set(self.cluster.worker_spec)

    @property
    def requested(self) -> set[Any]:
        return set(self.cluster.workers) & self.plan

    @property
    def observed(self) -> set[Any]:
        return _jobs_of(self.cluster.observed)

    async def safe_target(self) -> int:
        workers, each = await super().safe_target(), _any_job(self.cluster).worker_processes
        jobs: int = math.ceil(workers / each)
        return jobs - 1 if jobs > 1 and jobs * each > self.maximum else jobs

    async def workers_to_close(self, target: int) -> list[str]:
        workers = target * _any_job(self.cluster).worker_processes
        return list(_jobs_of(await super().workers_to_close(workers)))

    async def scale_up(self, n: Any) -> None:
        self.cluster.scale(jobs=n)

    async def scale_down(self, jobs: Any) -> None:
        workers = [name for name in self.cluster.observed if _job_of(name) in jobs]
        await super().scale_down([*workers, *jobs])


class JobWatch:
    """Finds the jobs that will bring no more workers."""

    def __init__(self, cluster: Any, report: Callable[[str], None]) -> None:
        self._cluster, self._report = cluster, report
        self._manned_at: dict[str, float] = {}
        """When each job last had a worker, by its id."""

    def deserted(self) -> list[str]:
        """The names of the jobs whose workers have all left, and have had time to come back."""
        jobs, now = self._cluster.workers, time.monotonic()
        names = self._cluster.observed
        for name in jobs.keys() & (names | _jobs_of(names)):
            self._manned_at[jobs[name].job_id] = now
        # Twice Dask's own wait, as Dask replaces a job of one process itself.
        wait = 2 * parse_timedelta(dask.config.get("distributed.deploy.lost-worker-timeout"))
        return [n for n, job in jobs.items() if now - self._manned_at.get(job.job_id, now) > wait]

    @property
    def awaited(self) -> dict[str, str]:
        """The ids of the jobs that were accepted and have had no worker yet, by name."""
        ids = {name: job.job_id for name, job in self._cluster.workers.items()}
        return {name: id_ for name, id_ in ids.items() if id_ and id_ not in self._manned_at}

    async def ended_unseen(self) -> list[str]:
        """The names of the awaited jobs that have left SLURM's queue. It asks no other queue."""
        awaited = self.awaited
        if not awaited or self._cluster.job_cls.config_name != "slurm":
            return []
        pipe = asyncio.subprocess.PIPE
        asking = ["squeue", "--me", "--all", "--noheader", "--format=%i"]
        squeue = await asyncio.create_subprocess_exec(*asking, stdout=pipe)
        queued = (await squeue.communicate())[0].decode().split()
        if squeue.returncode:
            return []
        ended = [name for name, id_ in self.awaited.items() & awaited.items() if id_ not in queued]
        if ended:
            logs = _any_job(self._cluster).log_directory or "the folder of the run"
            self._report(f"A job ended before any worker of it joined. Its log is in {logs}.")
        return ended


def _any_job(cluster: Any) -> Any:
    """A job that is not submitted, which shows what the arguments and the site's settings give."""
    return cluster.new_spec["cls"](cluster.scheduler_address, **cluster.new_spec["options"])


def _job_of(worker_name: str) -> str:
    """The workers of the job `SLURMCluster-3` are `SLURMCluster-3-0` and so on."""
    return worker_name.rpartition("-")[0]


def _jobs_of(worker_names: Iterable[str]) -> set[str]:
    return set(map(_job_of, worker_names))


def _job_of_worker(worker: Any) -> str:
    return _job_of(worker.name)
