"""Runs a solve's job in this process, with a dictionary for a warehouse."""

import random
from dataclasses import dataclass, field

from parlour.games.contract.registry import solving_of
from parlour.tasks.job import Pace
from parlour.tasks.solving.contract.budget import SolveBudget
from parlour.tasks.solving.contract.problem import Problem
from parlour.tasks.solving.job import SolveJob
from parlour.tasks.solving.solvers import solver_of
from parlour.tasks.stored import Solution


@dataclass
class Solve:
    """One configuration, and the latest bundle of each kind that its runs have stored."""

    problem: Problem
    bundles: dict = field(default_factory=dict)
    pieces: int = 0

    @classmethod
    def of(cls, game, algorithm="auto", seed=0, **options):
        return cls(Problem("c0ffee", game, solving_of(game).rules(**options), algorithm, seed))

    @property
    def solver(self):
        return solver_of(self.problem)

    def job(self, iterations=None, memory=None, **targets):
        usual = self.solver.default_budget(self.problem.size).iterations
        stored = None
        if "solutions" in self.bundles:
            facts = (self.summary[name] for name in ("iterations", "nash_conv", "total_gain"))
            stored = Solution(None, *facts)

        def read_checkpoint():
            return self.bundles["checkpoints"].tables if "checkpoints" in self.bundles else None

        budget = SolveBudget(iterations or usual, **targets)
        job = SolveJob(self.problem, "", budget, stored, read_checkpoint)
        job.fit_into(memory)
        return job

    def run(self, iterations=None, *, seconds=1.0, slots=1, order=0, **more):
        for _ in self.steps(self.job(iterations, **more), Pace(seconds, slots, slots), order):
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
            self.take(job, out.pop(luck.randrange(len(out))))
            yield
        assert not out

    def take(self, job, work):
        """Does a piece of work, and stores what the job gives for it."""
        self.pieces += 1
        for bundle in job.accept(work, work.function(*work.arguments)):
            if bundle.version >= self.bundles.get(bundle.kind, bundle).version:
                self.bundles[bundle.kind] = bundle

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
