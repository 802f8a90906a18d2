"""Runs a solve's job in this process, with a dictionary for a warehouse."""

import random
from dataclasses import dataclass, field

from parlour.flows.runtime.solve_planning import JOB_FOR
from parlour.games.contract.registry import solving_of
from parlour.tasks.cfr.budget import SolveBudget, default_iterations
from parlour.tasks.cfr.job import SolveJob, Stored
from parlour.tasks.cfr.problem import Problem
from parlour.tasks.job import Pace


@dataclass
class Solve:
    """One configuration, and the latest bundle of each kind that its runs have stored."""

    problem: Problem
    bundles: dict = field(default_factory=dict)
    pieces: int = 0

    @classmethod
    def of(cls, game, algorithm="auto", seed=0, **options):
        return cls(Problem("c0ffee", game, solving_of(game).rules(**options), algorithm, seed))

    def job(self, iterations=None, **targets):
        budget = SolveBudget(iterations or default_iterations(self.problem.size), **targets)
        stored = None
        if "solutions" in self.bundles:
            stored = Stored(*(self.summary[name] for name in Stored._fields))
        checkpoint = self.bundles.get("checkpoints")
        kind = JOB_FOR.get(self.problem.chosen_algorithm, SolveJob)
        return kind(self.problem, "", budget, stored, lambda: checkpoint and checkpoint.tables)

    def run(self, iterations=None, *, seconds=1.0, slots=1, order=0, memory=None, **targets):
        job = self.job(iterations, **targets)
        for _ in self.steps(job, Pace(seconds, slots, memory), order):
            pass
        return self

    def steps(self, job, pace, order=0):
        """Yields after each result. Work that is out comes back in a random order."""
        luck, out = random.Random(order), []
        while not job.finished:
            while len(out) < pace.slots and (work := job.next_work(pace)):
                out.append(work)
            if job.finished:
                break
            work = out.pop(luck.randrange(len(out)))
            self.pieces += 1
            for bundle in job.accept(work, work.function(*work.arguments)):
                if bundle.version > self.bundles.get(bundle.kind, bundle).version - 1:
                    self.bundles[bundle.kind] = bundle
            yield
        assert not out

    def rows(self, table):
        return self.bundles["solutions"].tables[table].to_pylist()

    @property
    def summary(self):
        return self.rows("summary")[0]

    @property
    def results(self):
        """All that is stored, but for the seconds."""
        return {
            table: [{**row, "seconds": None} for row in self.rows(table)]
            for table in self.bundles["solutions"].tables
        }
