"""Plans a sweep for the workers that it is to have, and says what the plan holds."""

from collections import Counter

from parlour.base import counted
from parlour.flows.execution.options import RunOptions
from parlour.flows.execution.pools import ClusterChoice, connected, cores, least_memory
from parlour.flows.execution.pools import local_workers, memory_here, usable_share
from parlour.flows.execution.progress import Watcher
from parlour.flows.planning import Plan, refuse_endless_wait
from parlour.games.contract import warnings_about
from parlour.tasks import WorkerMemory
from parlour.tasks.sweeps import Sweep

_MOST_FORECASTS = 3


def plan_sweep(sweep: Sweep, options: RunOptions) -> Plan:
    """Plans it for Dask, and refuses what could never be done."""
    plan = Plan(sweep, options.workspace)
    refuse_endless_wait(plan)
    refuse_too_large(plan, options.cluster, on_dask=True)
    return plan


def refuse_too_large(plan: Plan, cluster: ClusterChoice, *, on_dask: bool) -> None:
    """Raises `BadInput` for the first job that a worker has not the memory for."""
    if large := [each.job for each in plan.first if each.job.least_memory]:
        memory = _worker_memory(cluster, on_dask=on_dask)
        for job in large:
            job.fit_into(memory)


def announce(plan: Plan, watcher: Watcher) -> None:
    for warning in warnings_about({each.configuration.game for each in plan.sweep.requests}):
        watcher.warn(warning)
    if not plan.first:
        watcher.note("All of this is stored already, so there is nothing to work out.")
    if compiling := sum(each.request.task == "compile" for each in plan.first):
        watcher.note(f"Compiling {counted(compiling, 'entrant')} on the workers, and trying each.")
    added = Counter(each.request.task for each in plan.first if each.request.is_prerequisite)
    if plan.sweep.requests and added["solve"]:
        watcher.note(f"Solving {counted(added['solve'], 'round')} first, to seat the policies.")
    if plan.sweep.requests and added["train"]:
        watcher.note(f"Training {counted(added['train'], 'net')} first, for about a minute each.")
    forecasts = [
        each.job.forecast for each in plan.first if each.job.forecast and each.job.left != 0
    ]
    for forecast in forecasts[-_MOST_FORECASTS:]:
        watcher.note(forecast)
    if fuller := sum(each.before > (each.asked or each.before) for each in plan.entries):
        watcher.note(
            f"More is stored than was asked for, in {fuller:,} of {len(plan.entries):,} "
            "configurations. The results cover all that is stored."
        )


def _worker_memory(cluster: ClusterChoice, *, on_dask: bool) -> WorkerMemory | None:
    if not on_dask:
        return WorkerMemory(memory_here() // (cluster.workers or cores()))
    if cluster.file:  # Its workers are not there yet. Each job is checked as it starts.
        return None
    if cluster.scheduler is None:
        return WorkerMemory(memory_here() // local_workers(cluster.workers), usable_share())
    with connected(cluster.scheduler) as client:
        return least_memory(client.scheduler_info(n_workers=-1)["workers"].values())
