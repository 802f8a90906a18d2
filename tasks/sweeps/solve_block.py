"""A `[[solve]]` block."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from parlour.base import BadInput, quoted, unknown
from parlour.games.contract import Rules, solving_of
from parlour.tasks import Configuration
from parlour.tasks.cfr import (
    ALGORITHMS,
    DEFAULT_TARGET,
    SolveBudget,
    chosen_algorithm,
    default_iterations,
    is_small,
    solver_options,
)
from parlour.tasks.growing import affordable_iterations, reachable_target
from parlour.tasks.logit import affordable_steps
from parlour.tasks.sweeps.game_names import game_name, rules_for
from parlour.tasks.sweeps.lineups import count_of, product_of
from parlour.tasks.sweeps.parse_values import (
    LARGEST,
    axis,
    is_list,
    parse_number,
    plain_name,
    whole_number,
)
from parlour.tasks.sweeps.sweep import Block, Request
from parlour.tasks.sweeps.validate_options import notable

BUDGET_KEYS = ("iterations", "target", "gain_target")
_AFFORDABLE: Mapping[str, Callable[..., int]] = {
    "growing": affordable_iterations,
    "logit": affordable_steps,
}
_SECONDS_TO_SEAT, _TARGET_TO_SEAT = 60, 2e-3


class SolveBlock(Block):
    def __init__(self, game: str, keys: Mapping[str, Any]) -> None:
        self.game, self._written = game_name(game), game
        self.solving = solving_of(self.game)
        options = self.solving.rules.model_fields
        known = [*options, "algorithm", "seed", *BUDGET_KEYS]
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

    def requests(self) -> Iterator[Request]:
        seeds = [whole_number("seed", seed, 0) for seed in self.seeds]
        algorithms = [_algorithm(written) for written in self.algorithms]
        if "gain_target" in self.budget and "gain" not in algorithms:
            raise BadInput('gain_target is only for the algorithm "gain". The others take target.')
        variants = [rules_for(self._written, self.solving.rules, g) for g in product_of(self.axes)]
        for rules, algorithm, seed in itertools.product(variants, algorithms, seeds):
            if algorithm == "growing" and not self.solving.can_grow(rules):
                raise BadInput(
                    f'"growing" needs a game that says what is played off the tree, as liars_dice '
                    f"does. For {self.game}, use algorithm=auto."
                )
            if algorithm == "logit" and (why := self.solving.why_no_shortcut(rules)):
                raise BadInput(f'"logit" {why}. Use algorithm=auto.')
            label = [
                *([] if algorithm == "auto" else [algorithm]),
                *notable(rules, self.solving.always_named),
                *([f"seed={seed}"] if seed else []),
            ]
            configuration = Configuration(
                kind="solve",
                game=self.game,
                options={**rules.stated(), **solver_options(self.solving, rules, algorithm)},
                seed=seed,
                code_revision=self.solving.revision,
                label=" ".join(label),
            )
            yield Request(configuration, self._budget_for(rules, algorithm))

    def _budget_for(self, rules: Rules, algorithm: str) -> SolveBudget:
        given, size = self.budget, self.solving.size(rules)
        chosen = chosen_algorithm(self.solving, rules, algorithm)
        if "iterations" not in given:
            iterations = _AFFORDABLE.get(chosen, default_iterations)(size)
        elif plain_name(given["iterations"]) == "unlimited":
            iterations = None
        else:
            iterations = whole_number("iterations", given["iterations"], 1)
        usual = reachable_target(size) if chosen == "growing" else DEFAULT_TARGET
        target = _target("target", given.get("target", usual))
        gain_target = _target("gain_target", given.get("gain_target", 0))
        return SolveBudget(iterations, target, gain_target if algorithm == "gain" else 0.0)


def _algorithm(written: object) -> str:
    name = plain_name(str(written).replace("+", "_plus"))
    if name not in ALGORITHMS:
        raise unknown("algorithm", written, ALGORITHMS)
    return name


def _target(key: str, written: object) -> float:
    amount = parse_number(written)
    if amount is None or not 0 <= amount < LARGEST:
        raise BadInput(f"{key} must be a number above 0, or 0 for none, got {quoted(written)}.")
    return float(amount)


def request_to_seat(game: str, rules: Rules) -> Request:
    """The solve that is made when a policy is to be seated and none is stored: a quick one."""
    solving = solving_of(game)
    keys, size = rules.model_dump(), solving.size(rules)
    chosen = chosen_algorithm(solving, rules, "auto")
    if chosen in _AFFORDABLE and not is_small(size):
        keys["iterations"] = _AFFORDABLE[chosen](size, _SECONDS_TO_SEAT)
        usual = reachable_target(size) if chosen == "growing" else DEFAULT_TARGET
        keys["target"] = max(_TARGET_TO_SEAT, 2 * usual)
    return next(SolveBlock(game, keys).requests())
