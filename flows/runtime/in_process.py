"""Runs one block in this process's threads, with no server to wait for."""

from parlour.flows.runtime.coordinator import coordinating
from parlour.flows.runtime.options import RunOptions
from parlour.flows.runtime.outcome import Outcome, outcome_of
from parlour.flows.runtime.planning import plan_sweep
from parlour.flows.runtime.pool import threads
from parlour.flows.runtime.quota import memory_here
from parlour.flows.runtime.recording import recorded
from parlour.tasks import WorkerMemory
from parlour.tasks.growing import GrowingJob
from parlour.tasks.sweeps import Sweep


def run_here(sweep: Sweep, options: RunOptions) -> Outcome:
    planned = plan_sweep(sweep, options, on_dask=False)
    with recorded(options.workspace, sweep.name) as recording:
        recording.register(planned)
        if to_do := [each for each in planned if not each.job.finished]:
            # Finding the limit loads Dask, which only a tree that grows is worth the wait for.
            is_growing = any(isinstance(each.job, GrowingJob) for each in to_do)
            memory = WorkerMemory(memory_here()) if is_growing else None
            with (
                threads(options.workers, memory) as pool,
                coordinating(recording, pool, options.watcher, sweep.stop_after) as coordinator,
            ):
                failed = coordinator.complete([each for each in to_do if not each.needs])
                coordinator.complete([p for p in to_do if p.needs and not failed.keys() & p.needs])
    return outcome_of(recording, options.watcher, sweep.tournaments)
