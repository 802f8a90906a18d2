"""Refuses a solve that a worker cannot hold."""

from parlour.base import BadInput, in_bytes, in_figures
from parlour.tasks import WorkerMemory
from parlour.tasks.solving.contract import Assignment, Solver
from parlour.tasks.solving.solvers import SOLVERS


def refuse_if_too_large(
    assignment: Assignment, solver: Solver, memory: WorkerMemory | None
) -> None:
    problem, size = assignment.problem, assignment.problem.size
    needed = solver.least_memory(size) or 0
    if memory and needed > memory.limit * memory.usable_share:
        limit = f"a worker has {in_bytes(memory.limit)}"
        if needed <= memory.limit:
            limit += f", but Dask pauses it at {memory.usable_share:.0%} of that"
    elif solver.most_actions and size.actions > solver.most_actions:
        limit = f"the solver holds at most {solver.most_actions:,} actions"
    else:
        return
    able = (each for each in SOLVERS.values() if not each.why_not(problem.solving, problem.rules))
    smaller = [each.name for each in able if not each.least_memory(size)]
    raise BadInput(
        f"{assignment.name} is too large to solve: its {in_figures(size.infosets)} infosets need "
        f"about {in_bytes(needed)} of memory, and {limit}."
        + "".join(f" algorithm={name} needs no full tree." for name in smaller)
    )
