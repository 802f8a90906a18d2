"""A `[[solve]]` block."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from parlour.base import BadInput, quoted, unknown
from parlour.games.contract import Rules, solving_of
from parlour.tasks import AnyRequest, Block, Goal, RunContext, Steps
from parlour.tasks.keys import LARGEST, axis, count_of, game_name, is_list, parse_number
from parlour.tasks.keys import plain_name, product_of, refuse_unsolved_options, rules_for
from parlour.tasks.keys import whole_number
from parlour.tasks.solving.contract import SolveBudget
from parlour.tasks.solving.request import SolveRequest, solve_configuration
from parlour.tasks.solving.solvers import SOLVERS, chosen_solver

BUDGET_KEYS = ("iterations", "target", "gain_target")


class Solve(Goal):
    def __init__(self, request: AnyRequest) -> None:
        self.requests = [request]

    def steps(self, run: RunContext) -> Steps[None]:
        yield self.requests


class SolveBlock(Block):
    """Finds an equilibrium for each combination of rules, algorithm and seed."""

    key = "solve"

    def __init__(self, game: str, keys: Mapping[str, Any], folder: Path) -> None:
        self.game, self._written = game_name(game), game
        self.solving = solving_of(self.game)
        options = self.solving.rules.model_fields
        known = [*options, "algorithm", "seed", *BUDGET_KEYS]
        refuse_unsolved_options(self.game, keys)
        for key, value in keys.items():
            if key not in known:
                raise unknown("key", key, known)
            if key in BUDGET_KEYS and is_list(value):
                raise BadInput(f"{key} is a budget and cannot be a list, got {quoted(value)}.")
        self.axes = {key: axis(key, keys[key]) for key in options if key in keys}
        self.algorithms = axis("algorithm", keys.get("algorithm", "auto"))
        self.seeds = axis("seed", keys.get("seed", 0))
        self.budget = {key: keys[key] for key in BUDGET_KEYS if key in keys}

    @property
    def count(self) -> int:
        return count_of(self.axes) * len(self.algorithms) * len(self.seeds)

    def goals(self) -> Iterator[Solve]:
        seeds = [whole_number("seed", seed, 0) for seed in self.seeds]
        algorithms = [_algorithm(written) for written in self.algorithms]
        if "gain_target" in self.budget and "gain" not in algorithms:
            raise BadInput('gain_target is only for the algorithm "gain". The others take target.')
        variants = [rules_for(self._written, self.solving.rules, g) for g in product_of(self.axes)]
        for rules, algorithm, seed in itertools.product(variants, algorithms, seeds):
            if why := SOLVERS[algorithm].why_not(self.solving, rules):
                raise BadInput(f'"{algorithm}" {why}. For {self.game}, use algorithm=auto.')
            configuration = solve_configuration(self.game, rules, algorithm, seed)
            yield Solve(SolveRequest(configuration, self._budget_for(rules, algorithm)))

    def _budget_for(self, rules: Rules, algorithm: str) -> SolveBudget:
        solver, given = chosen_solver(self.solving, rules, algorithm), self.budget
        usual = solver.default_budget(self.solving.size(rules))
        if "iterations" not in given:
            iterations = usual.iterations
        elif plain_name(given["iterations"]) == "unlimited":
            iterations = None
        else:
            iterations = whole_number("iterations", given["iterations"], 1)
        target = _target("target", given.get("target", usual.target))
        gain_target = _target("gain_target", given.get("gain_target", 0))
        return SolveBudget(iterations, target, gain_target if algorithm == "gain" else 0.0)


def _algorithm(written: object) -> str:
    name = plain_name(str(written).replace("+", "_plus"))
    if name not in SOLVERS:
        raise unknown("algorithm", written, SOLVERS)
    return name


def _target(key: str, written: object) -> float:
    amount = parse_number(written)
    if amount is None or not 0 <= amount < LARGEST:
        raise BadInput(f"{key} must be a number above 0, or 0 for none, got {quoted(written)}.")
    return float(amount)
