"""A request for a solve."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Self

from parlour.games.contract import Rules, solving_of
from parlour.tasks import Configuration, Request, Rows, Stored
from parlour.tasks.keys import notable
from parlour.tasks.solving.contract import Problem, SolveBudget
from parlour.tasks.solving.job import SolveJob
from parlour.tasks.solving.solvers import solver_of, solver_options


class SolveRequest(Request[SolveBudget]):
    task = "solve"

    @classmethod
    def jobs(cls, requests: Sequence[Self], stored: Stored) -> Iterator[SolveJob]:
        solutions = stored.solutions([each.configuration for each in requests])
        for request in requests:
            problem, label = Problem.of(request.configuration), request.configuration.label
            solution, read = solutions.get(request.key), stored.checkpoint_reader(request.key)
            yield SolveJob(problem, label, request.budget, solution, read)

    @classmethod
    def records_of(cls, requests: Sequence[Self]) -> Mapping[str, Rows]:
        """The strictest targets, by which `converged` is judged even if the run adds nothing."""
        row: dict[str, object] = {"config_id": requests[0].key, "asked_at": datetime.now(UTC)}
        for name in ("target", "gain_target"):
            targets = (getattr(request.budget, name) for request in requests)
            row[name] = min(filter(None, targets), default=0.0)
        return {"solve_targets": [row]}

    @property
    def kernels(self) -> set[tuple[str, str]]:
        problem = Problem.of(self.configuration)
        return {(problem.game, type(solver_of(problem)).__name__)}


def solve_configuration(game: str, rules: Rules, algorithm: str, seed: int) -> Configuration:
    solving = solving_of(game)
    label = [
        *([] if algorithm == "auto" else [algorithm]),
        *notable(rules, solving.always_named),
        *([f"seed={seed}"] if seed else []),
    ]
    return Configuration(
        kind="solve",
        game=game,
        options={**rules.stated(), **solver_options(solving, rules, algorithm)},
        seed=seed,
        code_revision=solving.revision,
        label=" ".join(label),
    )
